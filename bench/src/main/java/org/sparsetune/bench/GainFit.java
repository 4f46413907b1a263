package org.sparsetune.bench;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.stat.regression.OLSMultipleLinearRegression;
import org.sparsetune.internal.format.Formats;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.tune.Model;

/** Fits the formula by which a plan predicts its gain over plain CSR. */
final class GainFit {
  private GainFit() {}

  private static Format chosen(Observation observation, BottleneckClass bottleneck) {
    return Formats.preferred(bottleneck, observation, _ -> true);
  }

  private static double[] terms(Observation observation, BottleneckClass bottleneck) {
    Format recipe = chosen(observation, bottleneck);
    return Model.gainTerms(
        bottleneck,
        observation.get(MatrixFeature.ROW_MEAN),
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
  static double heldOutError(
      List<Observation> data, Function<Observation, BottleneckClass> classes) {
    DoubleStream.Builder errors = DoubleStream.builder();
    for (List<Observation> held : Validation.collections(data)) {
      Model model = new Model(List.of(), weights(Validation.unrelated(data, held)));
      for (Observation o : held) {
        BottleneckClass bottleneck = classes.apply(o);
        errors.add(
            Math.abs(
                Math.log(model.predictGain(terms(o, bottleneck)) / o.gain(chosen(o, bottleneck)))));
      }
    }
    return Math.exp(errors.build().sorted().toArray()[data.size() / 2]);
  }
}
