package org.sparsetune.solver;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.eigen.Block;
import org.sparsetune.internal.eigen.Blocks;
import org.sparsetune.internal.eigen.Davidson;
import org.sparsetune.internal.eigen.Iteration;
import org.sparsetune.internal.eigen.Lanczos;
import org.sparsetune.internal.eigen.Pace;
import org.sparsetune.internal.eigen.Pairs;
import org.sparsetune.internal.eigen.Problem;
import org.sparsetune.internal.eigen.Small;

/**
 * Runs one search for eigenpairs. It takes Lanczos where there is no mass, preconditioner or guess.
 * Davidson takes all else, and takes over from a Lanczos that is slow or falls short.
 */
final class EigenSearch {
  /** After so many steps without progress, residuals near rounding are checked as they are. */
  private static final int SHORT_STALL = 5;

  private static final int LONG_STALL = 1000;
  private static final int MOST_CHECKS = 8;
  private static final int MOST_EXHAUSTED_ROWS = 1000;

  /** Lanczos speeds up as it goes, so it gets so many steps whatever its pace. */
  private static final int LEAST_LANCZOS_STEPS = 100;

  /** A preconditioned search costs about so many steps of Lanczos. */
  private static final int MOST_LANCZOS_FORECAST = 300;

  /** The noise on each entry of a guess, over the tolerance. */
  private static final double NOISE = 100;

  private final Problem problem;
  private final Blocks blocks;
  private final SearchSettings settings;
  private final @Nullable ShiftedInverses inverses;
  private final List<String> methods = new ArrayList<>();
  private @Nullable Preconditioner preconditioner;
  private int iterations;
  private boolean isExhaustive;

  /** Why the search must end, once it must. */
  private @Nullable Outcome stop;

  /** Takes the first preconditioner, and where better ones come from. */
  EigenSearch(
      Problem problem,
      SearchSettings settings,
      @Nullable Preconditioner first,
      @Nullable ShiftedInverses inverses) {
    this.problem = problem;
    this.settings = settings;
    this.inverses = inverses;
    blocks = problem.blocks();
    preconditioner = first;
  }

  Eigenpairs run(double[][] guesses) {
    if (problem.wanted() == 0) {
      return new Eigenpairs(
          Outcome.CONVERGED, 0, "none", new double[0], new double[0][], new double[0]);
    }
    int wide = Math.max(Lanczos.NARROW, problem.wanted());
    // On a cluster, a wide block needs the fewest jobs.
    int width = problem.matrix().isLocal() ? Lanczos.NARROW : wide;
    width =
        settings.blockSize() == 0 ? width : Math.clamp(settings.blockSize(), Lanczos.NARROW, wide);
    boolean isPlain = preconditioner == null && problem.mass() == null && guesses.length == 0;
    for (; isPlain && Lanczos.fits(problem, width); width = wide) {
      try (Lanczos lanczos = new Lanczos(problem, width)) {
        boolean isSlow = runLanczos(lanczos);
        note(lanczos.name());
        if (stop == null && !isSlow && lanczos.mayLackCopies()) {
          continue;
        }
        Block x = lanczos.finish();
        Pairs pairs = new Pairs(problem, x);
        if ((pairs.converged && !lanczos.mayLackCopies()) || stop != null) {
          return result(pairs, pairs.converged && !lanczos.mayLackCopies());
        }
        // Vectors that are far from converged may lack copies, so they are no guesses.
        guesses = isSlow ? guesses : blocks.toArrays(x);
        break;
      }
    }
    return runDavidson(start(guesses));
  }

  /** Returns whether it was given up as too slow. */
  private boolean runLanczos(Lanczos lanczos) {
    Pace pace = new Pace();
    for (int steps = 0; !isOver(lanczos, pace, LONG_STALL); steps++) {
      if (inverses != null
          && steps >= LEAST_LANCZOS_STEPS
          && pace.forecast() > MOST_LANCZOS_FORECAST
          && improves(lanczos, pace)) {
        return true;
      }
      step(lanczos);
    }
    return lanczos.digitsLeft() > 0 && !lanczos.isNearRounding();
  }

  /** Returns whether a small problem has cost more than the whole space would. */
  private boolean shouldExhaust() {
    return !isExhaustive
        && blocks.rows() <= MOST_EXHAUSTED_ROWS
        && iterations > LEAST_LANCZOS_STEPS + blocks.rows();
  }

  private Eigenpairs runDavidson(Block start) {
    isExhaustive = shouldExhaust();
    try (Davidson davidson = new Davidson(problem, start, isExhaustive)) {
      blocks.free(start);
      precondition(davidson);
      for (int checks = 0; ; davidson.restart()) {
        for (Pace pace = new Pace();
            !isOver(davidson, pace, SHORT_STALL << checks);
            step(davidson)) {
          if (improves(davidson, pace)) {
            precondition(davidson);
            pace = new Pace();
          }
        }
        Pairs pairs = new Pairs(problem, davidson.finish());
        if (pairs.converged || stop != null || ++checks == MOST_CHECKS) {
          return result(pairs, pairs.converged);
        }
        if (shouldExhaust()) {
          return runDavidson(start(new double[0][]));
        }
      }
    }
  }

  private void precondition(Davidson davidson) {
    if (preconditioner != null) {
      davidson.precondition(BlockProduct.inverse(blocks, preconditioner));
    }
    note(preconditioner == null ? "Davidson" : "Davidson with " + preconditioner.name());
  }

  private void note(String method) {
    if (methods.isEmpty() || !methods.getLast().equals(method)) {
      methods.add(method);
    }
  }

  /** Looks for a better preconditioner, and returns whether there is one. */
  private boolean improves(Iteration iteration, Pace pace) {
    Preconditioner next =
        inverses == null
            ? null
            : inverses.review(iteration, iterations, pace.forecast(), problem.wanted());
    preconditioner = next == null ? preconditioner : next;
    return next != null;
  }

  private void step(Iteration iteration) {
    iteration.step();
    if (!settings.listener().proceed(++iterations, iteration.residual())) {
      stop = Outcome.CANCELLED;
    }
  }

  /** Returns whether it is time to recompute the residuals. */
  private boolean isOver(Iteration iteration, Pace pace, int stallNearRounding) {
    if (Thread.currentThread().isInterrupted()) {
      stop = Outcome.INTERRUPTED;
    } else if (stop == null && iterations >= settings.maxIterations()) {
      stop = Outcome.ITERATION_LIMIT;
    }
    double digits = iteration.digitsLeft();
    pace.record(digits);
    return stop != null
        || digits == 0
        || iteration.isStuck()
        || shouldExhaust()
        || pace.idle() >= (iteration.isNearRounding() ? stallNearRounding : LONG_STALL);
  }

  /**
   * Returns random vectors, with the guesses added to the first. Noise above the tolerance cannot
   * be removed without finding the lower eigenvectors that it holds.
   */
  private Block start(double[][] guesses) {
    Block start = blocks.allocate(problem.kept());
    problem.random().fill(start);
    double tolerance = Math.max(settings.tolerance(), Math.ulp(1.0));
    double noise = Math.max(NOISE * tolerance, Math.sqrt(tolerance / blocks.rows()));
    double[] norms = Arrays.stream(guesses).mapToDouble(new Vectors(1)::norm).toArray();
    double[] weights = inverses == null ? null : inverses.startWeights();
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

  private Eigenpairs result(Pairs pairs, boolean converged) {
    double[] values =
        Arrays.stream(pairs.values).map(value -> problem.unscaled(value) + 0.0).toArray();
    double[] residuals =
        Arrays.stream(pairs.residuals).map(norm -> Math.abs(problem.unscaled(norm))).toArray();
    double[][] vectors = blocks.toArrays(pairs.vectors);
    for (double[] vector : vectors) {
      double factor = signOfLargest(vector) * Math.sqrt(problem.massFactor());
      Vectors.combine(0, vector, factor, vector, 0, factor == 1 ? 0 : vector.length);
    }
    int[] order = Small.ascending(values);
    return new Eigenpairs(
        converged ? Outcome.CONVERGED : stop == null ? Outcome.STAGNATED : stop,
        iterations,
        String.join(", then ", methods),
        Small.picked(values, order),
        Small.picked(vectors, order),
        Small.picked(residuals, order));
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
