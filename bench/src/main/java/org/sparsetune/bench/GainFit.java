package org.sparsetune.bench;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.stat.regression.OLSMultipleLinearRegression;
import org.sparsetune.Bottleneck;
import org.sparsetune.internal.select.Candidate;
import org.sparsetune.internal.select.Input;
import org.sparsetune.internal.select.Model;
import org.sparsetune.internal.select.StructureRules;

/** Fits the formula by which a plan predicts its gain over plain CSR. */
final class GainFit {
  private GainFit() {}

  private static Candidate chosen(Observation observation, Bottleneck bottleneck) {
    return StructureRules.choose(bottleneck, observation, true);
  }

  private static double[] terms(Observation observation, Bottleneck bottleneck) {
    Candidate recipe = chosen(observation, bottleneck);
    return Model.gainTerms(
        bottleneck,
        observation.applyAsDouble(Input.ROW_MEAN),
        observation.result("bytes", recipe),
        observation.result("gathered", recipe));
  }

  static List<Double> weights(List<Observation> data) {
    OLSMultipleLinearRegression regression = new OLSMultipleLinearRegression();
    regression.setNoIntercept(true);
    regression.newSampleData(
        data.stream().mapToDouble(o -> Math.log(o.gain(chosen(o, o.label())))).toArray(),
        data.stream().map(o -> terms(o, o.label())).toArray(double[][]::new));
    return Arrays.stream(regression.estimateRegressionParameters())
        .mapToObj(w -> Math.round(w * 1000) / 1000.0)
        .toList();
  }

  /** Returns the median factor by which a prediction for a collection left out is off. */
  static double heldOutError(List<Observation> data, Function<Observation, Bottleneck> classes) {
    DoubleStream.Builder errors = DoubleStream.builder();
    for (List<Observation> held : Validation.collections(data)) {
      Model model = new Model(List.of(), weights(Validation.unrelated(data, held)));
      for (Observation o : held) {
        Bottleneck bottleneck = classes.apply(o);
        errors.add(
            Math.abs(
                Math.log(model.predictGain(terms(o, bottleneck)) / o.gain(chosen(o, bottleneck)))));
      }
    }
    return Math.exp(errors.build().sorted().toArray()[data.size() / 2]);
  }
}
