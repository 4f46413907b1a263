package org.sparsetune.spark.internal.fit;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.solver.Outcome;
import org.sparsetune.spark.internal.local.Vectors;
import org.sparsetune.spark.internal.tall.NormalEquations;

/** Runs some {@link Refinement}s in step, so that they share each job, and counts the steps. */
final class Rounds {
  /**
   * The first gradients of a round are kept orthogonal, as far as so many entries hold them. That
   * costs about as much as scheduling a job, and on graded spectra it saved four steps in five.
   */
  private static final int MAX_KEPT_ENTRIES = 1 << 21;

  int iterations;

  /** Why no further step may follow, if so. */
  @Nullable Outcome stop;

  private final FitSettings settings;
  private double reported;

  Rounds(FitSettings settings) {
    this.settings = settings;
  }

  /** Takes those of one matrix, in the order in which they should look at their progress. */
  void run(List<? extends Refinement> all) {
    ScaledMatrix matrix = all.getFirst().matrix;
    int vectors = MAX_KEPT_ENTRIES / all.size() / Math.max(1, matrix.weights.length);
    while (!open(all).isEmpty()) {
      List<Refinement> open = open(all);
      List<NormalEquations.Gradient> fresh =
          matrix.equations.gradients(
              open.stream().mapToDouble(each -> each.beta).toArray(),
              open.stream().map(each -> each.x).toArray(double[][]::new));
      IntStream.range(0, open.size()).forEach(k -> open.get(k).beginRound(fresh.get(k), vectors));
      if (stop != null) {
        return;
      }
      iterate(matrix, open);
      for (Refinement each : open(all)) {
        each.endRound(stop == null);
      }
    }
  }

  private static List<Refinement> open(List<? extends Refinement> all) {
    return all.stream().filter(each -> !each.isFinished).map(Refinement.class::cast).toList();
  }

  private void iterate(ScaledMatrix matrix, List<Refinement> open) {
    while (stop == null) {
      List<Refinement> going = open.stream().filter(Refinement::goesOn).toList();
      if (going.isEmpty()) {
        return;
      }
      if (iterations == settings.maxIterations()) {
        stop = Outcome.ITERATION_LIMIT;
        return;
      }
      double[][] products = matrix.gramTimes(going.stream().map(Refinement::direction).toList());
      IntStream.range(0, products.length).forEach(k -> going.get(k).step(products[k]));
      if (going.getLast() instanceof Fit fit) {
        reported = Vectors.norm(fit.gradient) / fit.labelNorm;
      }
      if (!settings.listener().proceed(++iterations, reported)) {
        stop = Outcome.CANCELLED;
      } else if (Thread.currentThread().isInterrupted()) {
        stop = Outcome.INTERRUPTED;
      }
    }
  }
}
