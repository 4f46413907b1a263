package org.sparsetune.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.util.Precision;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.tune.Bayes;

/** Trains Gaussian naive Bayes. */
final class BayesLearner implements Learner {
  private static final double LEAST_DEVIATION = 0.02;

  @Override
  public Function<Observation, BottleneckClass> fit(
      List<Observation> training, List<MatrixFeature> inputs) {
    Bayes bayes = train(training, inputs);
    return observation -> bayes.classify(observation).bottleneck();
  }

  static Bayes train(List<Observation> training, List<MatrixFeature> inputs) {
    List<Bayes.Likelihood> classes = new ArrayList<>();
    training.stream()
        .collect(Collectors.groupingBy(Observation::label, TreeMap::new, Collectors.toList()))
        .forEach(
            (label, members) ->
                classes.add(
                    new Bayes.Likelihood(
                        label,
                        Precision.round((double) members.size() / training.size(), 5),
                        inputs.stream().map(input -> normal(members, input)).toList())));
    return new Bayes(classes);
  }

  private static Bayes.Normal normal(List<Observation> members, MatrixFeature input) {
    double[] values =
        members.stream().mapToDouble(member -> Bayes.scaled(member.get(input))).toArray();
    return new Bayes.Normal(
        input,
        Precision.round(StatUtils.mean(values), 3),
        Precision.round(LEAST_DEVIATION + Math.sqrt(StatUtils.variance(values)), 3));
  }
}
