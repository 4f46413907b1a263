package org.sparsetune.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.stat.StatUtils;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.MatrixFeature;

/** Gaussian naive Bayes, on logarithms since the inputs span many powers of ten. */
final class BayesLearner implements Learner {
  private static final double LEAST_DEVIATION = 0.02;

  private static double scaled(Observation observation, MatrixFeature input) {
    return Math.log(0.01 + observation.get(input));
  }

  @Override
  public Function<Observation, BottleneckClass> fit(
      List<Observation> training, List<MatrixFeature> inputs) {
    Map<BottleneckClass, ToDoubleFunction<Observation>> scores =
        new EnumMap<>(BottleneckClass.class);
    training.stream()
        .collect(Collectors.groupingBy(Observation::label))
        .forEach((label, members) -> scores.put(label, logPosterior(members, inputs)));
    return observation ->
        Collections.max(
                scores.entrySet(),
                Comparator.comparingDouble(e -> e.getValue().applyAsDouble(observation)))
            .getKey();
  }

  private static ToDoubleFunction<Observation> logPosterior(
      List<Observation> members, List<MatrixFeature> inputs) {
    List<NormalDistribution> normals = new ArrayList<>();
    for (MatrixFeature input : inputs) {
      double[] values = members.stream().mapToDouble(member -> scaled(member, input)).toArray();
      normals.add(
          new NormalDistribution(
              null,
              StatUtils.mean(values),
              LEAST_DEVIATION + Math.sqrt(StatUtils.variance(values))));
    }
    return observation ->
        Math.log(members.size())
            + IntStream.range(0, inputs.size())
                .mapToDouble(i -> normals.get(i).logDensity(scaled(observation, inputs.get(i))))
                .sum();
  }
}
