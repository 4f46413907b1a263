package org.sparsetune.solver;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.eigen.Block;
import org.sparsetune.internal.eigen.Blocks;
import org.sparsetune.internal.eigen.Davidson;
import org.sparsetune.internal.eigen.Pace;
import org.sparsetune.internal.eigen.Pairs;
import org.sparsetune.internal.eigen.ProbedMatrix;
import org.sparsetune.internal.eigen.Problem;
import org.sparsetune.internal.eigen.RandomVectors;
import org.sparsetune.internal.eigen.Small;

/** Runs one search for eigenpairs: it takes the steps, and decides when to check and to stop. */
final class EigenSearch {
  /** After so many steps without progress, residuals near rounding are checked as they are. */
  private static final int SHORT_STALL = 5;

  private static final int LONG_STALL = 1000;
  private static final int MOST_FAILED_CHECKS = 8;

  private final Blocks blocks;
  private final Problem problem;
  private final SearchSettings settings;
  private int iterations;

  EigenSearch(
      Blocks blocks,
      ProbedMatrix matrix,
      @Nullable ProbedMatrix mass,
      int count,
      boolean isNormwise,
      SearchSettings settings) {
    this.settings = settings;
    this.blocks = blocks;
    problem =
        new Problem(
            blocks,
            matrix,
            mass,
            count,
            settings.tolerance(),
            isNormwise,
            new RandomVectors(blocks, settings.seed()));
  }

  /** Takes the first preconditioner, and where better ones come from. */
  Eigenpairs run(
      double[][] guesses, @Nullable Preconditioner first, @Nullable ShiftedInverses inverses) {
    if (problem.wanted() == 0) {
      return new Eigenpairs(
          Outcome.CONVERGED, 0, "none", new double[0], new double[0][], new double[0]);
    }
    Block start = start(guesses, inverses == null ? null : inverses.startWeights());
    try (Davidson davidson = new Davidson(problem, start)) {
      blocks.free(start);
      davidson.precondition(first == null ? null : BlockProduct.inverse(blocks, first));
      Pace pace = new Pace();
      for (int failedChecks = 0; ; iterations++) {
        double digits = davidson.digitsLeft();
        pace.record(digits);
        Outcome stop = stop(davidson.residual());
        if (stop != null
            || digits == 0
            || davidson.isStuck()
            || pace.idle()
                >= (davidson.isNearRounding() ? SHORT_STALL << failedChecks : LONG_STALL)) {
          Pairs pairs = davidson.check();
          stop = stop == null && ++failedChecks == MOST_FAILED_CHECKS ? Outcome.STAGNATED : stop;
          if (pairs.converged || stop != null) {
            String with =
                inverses != null
                    ? String.join(", then ", inverses.history)
                    : first != null ? "your preconditioner" : "";
            return result(
                pairs,
                pairs.converged || stop == null ? Outcome.CONVERGED : stop,
                with.isEmpty() ? "Davidson" : "Davidson with " + with);
          }
          davidson.restart();
          pace = new Pace();
        }
        Preconditioner next =
            inverses == null
                ? null
                : inverses.review(
                    davidson.estimate(), iterations, pace.forecast(), problem.wanted());
        if (next != null) {
          davidson.precondition(BlockProduct.inverse(blocks, next));
          pace = new Pace();
        }
        davidson.step();
      }
    }
  }

  private @Nullable Outcome stop(double residual) {
    if (Thread.currentThread().isInterrupted()) {
      return Outcome.INTERRUPTED;
    }
    if (iterations > 0 && !settings.listener().proceed(iterations, residual)) {
      return Outcome.CANCELLED;
    }
    return iterations >= settings.maxIterations() ? Outcome.ITERATION_LIMIT : null;
  }

  /**
   * Returns random vectors, with the guesses added to the first. Noise well above the tolerance
   * cannot be removed without finding any lower eigenvector that it holds.
   */
  private Block start(double[][] guesses, double @Nullable [] weights) {
    Block start = blocks.allocate(problem.kept());
    problem.random().fill(start);
    double noise = Math.sqrt(Math.max(settings.tolerance(), Math.ulp(1.0)) / blocks.rows());
    Vectors vectors = new Vectors(1);
    double[] norms = Arrays.stream(guesses).mapToDouble(vectors::norm).toArray();
    blocks.map(
        start,
        (j, first, entries, length) -> {
          for (int i = 0; i < length && j < guesses.length && norms[j] > 0; i++) {
            entries[i] = noise * entries[i] + guesses[j][first + i] / norms[j];
          }
          for (int i = 0; i < length && weights != null; i++) {
            entries[i] *= weights[first + i];
          }
          return 0;
        },
        start);
    return start;
  }

  private Eigenpairs result(Pairs pairs, Outcome outcome, String method) {
    double[] values = Arrays.stream(pairs.values).map(problem::unscaled).toArray();
    int[] order = Small.ascending(values);
    double[][] vectors = blocks.toArrays(pairs.vectors);
    for (double[] vector : vectors) {
      double factor = signOfLargest(vector) * Math.sqrt(problem.massFactor());
      Vectors.combine(0, vector, factor, vector, 0, factor == 1 ? 0 : vector.length);
    }
    return new Eigenpairs(
        outcome,
        iterations,
        method,
        Arrays.stream(order).mapToDouble(j -> values[j] + 0.0).toArray(),
        Small.picked(vectors, order),
        Arrays.stream(order)
            .mapToDouble(j -> Math.abs(problem.unscaled(pairs.residuals[j])))
            .toArray());
  }

  private static double signOfLargest(double[] vector) {
    double largest = 0;
    for (double entry : vector) {
      if (Math.abs(entry) > Math.abs(largest)) {
        largest = entry;
      }
    }
    return Math.copySign(1, largest);
  }
}
