package org.sparsetune.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.commons.math3.fitting.leastsquares.LeastSquaresBuilder;
import org.apache.commons.math3.fitting.leastsquares.LevenbergMarquardtOptimizer;
import org.sparsetune.internal.format.csr.CsrFormat;
import org.sparsetune.internal.format.survey.Estimate;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.tune.CostModel;

/**
 * Fits the cost model's weights by Levenberg-Marquardt, on the logarithms of weights and times. A
 * choice depends only on how one matrix's formats compare, so those differences count most.
 */
final class CostFit {
  private static final double SHARE_OF_COMMON_ERROR = 0.35;

  /** Holds a weight that few matrices bear on near 1, which is the format's own estimate. */
  private static final double PULL_TO_ONE = 0.15;

  /** Larger errors count less than their squares, since most are another program's noise. */
  private static final double OUTLIER = 0.2;

  private static final double STEP = 1e-5;

  /** A measured time, and its terms. */
  private record Timing(List<Estimate.Term> terms, double seconds, double importance) {}

  private final List<List<Timing>> matrices;
  private final List<String> names;

  private CostFit(List<List<Timing>> matrices) {
    this.matrices = matrices;
    names =
        matrices.stream()
            .flatMap(List::stream)
            .flatMap(t -> t.terms().stream())
            .map(Estimate.Term::name)
            .distinct()
            .sorted()
            .toList();
  }

  static CostModel train(List<Observation> data) {
    Map<String, Double> weights = new TreeMap<>();
    weights.putAll(new CostFit(data.stream().map(CostFit::multiplies).toList()).fit());
    weights.putAll(new CostFit(data.stream().map(CostFit::encodings).toList()).fit());
    weights.replaceAll((_, weight) -> new BigDecimal(weight, new MathContext(3)).doubleValue());
    return new CostModel(weights);
  }

  private static Estimate estimate(Observation o) {
    return new Estimate(o, o.machine(), o.threads(), Double.BYTES);
  }

  private static Stream<Format> modelled(Observation o) {
    return o.timedFormats().stream()
        .filter(f -> f == CsrFormat.BASELINE || (f.isCandidate() && f.isPlausible(o)));
  }

  /** A format that is far behind the best need only be known to lose. */
  private static List<Timing> multiplies(Observation o) {
    double best = modelled(o).mapToDouble(o::seconds).min().orElseThrow();
    return modelled(o)
        .map(
            f ->
                new Timing(
                    CostModel.multiplyTerms(f, estimate(o)), o.seconds(f), best / o.seconds(f)))
        .toList();
  }

  private static List<Timing> encodings(Observation o) {
    return modelled(o)
        .filter(f -> f != CsrFormat.IN_PLACE)
        .map(f -> new Timing(CostModel.encodingTerms(f, estimate(o)), o.encodingSeconds(f), 1))
        .toList();
  }

  private Map<String, Double> weights(double[] logarithms) {
    Map<String, Double> weights = new HashMap<>();
    for (int i = 0; i < logarithms.length; i++) {
      weights.put(names.get(i), Math.exp(logarithms[i]));
    }
    return weights;
  }

  private Map<String, Double> fit() {
    double[] start = new double[names.size()];
    return weights(
        new LevenbergMarquardtOptimizer()
            .withCostRelativeTolerance(1e-4)
            .optimize(
                new LeastSquaresBuilder()
                    .start(start)
                    .target(new double[errors(start).length])
                    .model(this::errors, this::jacobian)
                    .maxEvaluations(Integer.MAX_VALUE)
                    .maxIterations(Integer.MAX_VALUE)
                    .build())
            .getPoint()
            .toArray());
  }

  private double[] errors(double[] logarithms) {
    CostModel model = new CostModel(weights(logarithms));
    DoubleStream.Builder errors = DoubleStream.builder();
    for (List<Timing> timings : matrices) {
      double[] own = new double[timings.size()];
      double common = 0;
      double importance = 0;
      for (int i = 0; i < own.length; i++) {
        Timing timing = timings.get(i);
        own[i] = Math.log(model.seconds(timing.terms()) / timing.seconds());
        common += own[i] * timing.importance();
        importance += timing.importance();
      }
      for (int i = 0; i < own.length; i++) {
        double error = own[i] - (1 - SHARE_OF_COMMON_ERROR) * common / importance;
        errors.add(
            timings.get(i).importance()
                * error
                / Math.sqrt(Math.sqrt(1 + error * error / (OUTLIER * OUTLIER))));
      }
    }
    DoubleStream.of(logarithms).forEach(logarithm -> errors.add(PULL_TO_ONE * logarithm));
    return errors.build().toArray();
  }

  private double[][] jacobian(double[] logarithms) {
    double[] here = errors(logarithms);
    double[][] slopes = new double[here.length][logarithms.length];
    for (int j = 0; j < logarithms.length; j++) {
      double[] moved = logarithms.clone();
      moved[j] += STEP;
      double[] there = errors(moved);
      for (int i = 0; i < here.length; i++) {
        slopes[i][j] = (there[i] - here[i]) / STEP;
      }
    }
    return slopes;
  }
}
