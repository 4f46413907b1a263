package org.sparsetune.internal.tune;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.Facts;
import org.sparsetune.internal.format.survey.Feature;

/** Gaussian naive Bayes, on logarithms since the features span many powers of ten. */
public record Bayes(List<Bayes.Likelihood> classes) {
  /** How a feature's {@link #scaled} value is spread in one class. */
  public record Normal(Feature feature, double mean, double deviation) {}

  /** A class, with its share of all matrices. */
  public record Likelihood(BottleneckClass bottleneck, double prior, List<Normal> normals) {
    double logPosterior(Facts facts) {
      double sum = Math.log(prior);
      for (Normal normal : normals) {
        double z = (scaled(facts.get(normal.feature())) - normal.mean()) / normal.deviation();
        sum -= z * z / 2 + Math.log(normal.deviation());
      }
      return sum;
    }
  }

  public static double scaled(double value) {
    return Math.log(0.01 + value);
  }

  public Diagnosis classify(Facts facts) {
    Likelihood best =
        Collections.max(classes, Comparator.comparingDouble(c -> c.logPosterior(facts)));
    return Diagnosis.of(
        best.bottleneck(), best.normals().stream().map(Normal::feature).toList(), facts);
  }
}
