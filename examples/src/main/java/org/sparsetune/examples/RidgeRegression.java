package org.sparsetune.examples;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;
import org.sparsetune.solver.Solver;

/**
 * Fits a linear model to sparse features, such as the words of texts, by minimising ‖y - X w‖² + λ²
 * ‖w‖². It chooses λ by the error on samples that the fit has not seen.
 */
public final class RidgeRegression {
  static final double NOISE = 2;
  private static final int FEATURES = 5_000;
  private static final int FEATURES_PER_SAMPLE = 20;

  private RidgeRegression() {}

  /** Returns samples in which a few features are common and most are rare. */
  private static CsrMatrix samples(int count, Random random) {
    CsrMatrix.Builder x = CsrMatrix.builder(count, FEATURES);
    for (int k = 0; k < count * FEATURES_PER_SAMPLE; k++) {
      x.add(k / FEATURES_PER_SAMPLE, (int) (FEATURES * Math.pow(random.nextDouble(), 2)), 1);
    }
    return x.build();
  }

  private static double[] observe(Plan x, double[] weights, Random random) {
    double[] y =
        IntStream.range(0, x.rows()).mapToDouble(_ -> NOISE * random.nextGaussian()).toArray();
    x.multiply(1, weights, 1, y);
    return y;
  }

  private static double rootMeanSquareError(Plan x, double[] weights, double[] y) {
    double[] errors = new double[y.length];
    x.residual(y, weights, errors);
    return Math.sqrt(Arrays.stream(errors).map(error -> error * error).average().orElse(0));
  }

  /** Returns the best λ. In theory that is the noise over the spread of the true weights. */
  static double chooseDamping() {
    Random random = new Random(1);
    double[] truth = IntStream.range(0, FEATURES).mapToDouble(_ -> random.nextGaussian()).toArray();
    try (Plan training = Plan.tune(samples(8_000, random));
        Plan validation = Plan.tune(samples(4_000, random));
        Solver solver = Solver.lsqr(training).tolerance(1e-6)) {
      double[] y = observe(training, truth, random);
      double[] unseen = observe(validation, truth, random);
      double[] weights = new double[FEATURES];
      double best = Double.NaN;
      double leastError = Double.POSITIVE_INFINITY;
      // Each fit starts from the weights of the last.
      for (double lambda = 32; lambda >= 0.25; lambda /= 2) {
        int iterations = solver.damping(lambda).solve(y, weights).orThrow().iterations();
        double error = rootMeanSquareError(validation, weights, unseen);
        System.out.printf(
            "lambda %5.2f: error %.3f, in %d iterations%n", lambda, error, iterations);
        best = error < leastError ? lambda : best;
        leastError = Math.min(error, leastError);
      }
      return best;
    }
  }

  public static void main(String[] args) {
    System.out.println("the best lambda is " + chooseDamping());
  }
}
