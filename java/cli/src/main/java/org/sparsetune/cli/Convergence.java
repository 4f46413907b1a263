package org.sparsetune.cli;

import java.util.ArrayList;
import java.util.List;
import org.sparsetune.solver.SolverExplanation;

/** Records the residuals of one solve. It keeps ever fewer as they grow in number. */
final class Convergence {
  private static final int MAX_POINTS = 2000;

  /** An attempt, and its residuals by the iterations since it began. */
  record Step(SolverExplanation.Attempt attempt, List<Chart.Point> curve) {}

  private final List<Chart.Point> points = new ArrayList<>();
  private int stride = 1;

  void add(int iteration, double residual) {
    if (!(residual > 0 && Double.isFinite(residual))) {
      return; // has no place on a logarithmic axis
    }
    // A long check of the answer repeats the last iteration.
    if (!points.isEmpty()
        && (points.getLast().x() % stride != 0 || points.getLast().x() == iteration)) {
      points.removeLast();
    }
    if (points.size() == MAX_POINTS) {
      stride *= 2;
      points.removeIf(point -> point.x() % stride != 0);
    }
    points.add(new Chart.Point(iteration, residual));
  }

  /**
   * Gives each attempt its own curve. A method's estimate can go on falling after the true residual
   * has stopped, so no curve goes below the true residual of its attempt.
   */
  List<Step> steps(List<SolverExplanation.Attempt> attempts) {
    List<Step> steps = new ArrayList<>();
    int end = 0;
    for (SolverExplanation.Attempt attempt : attempts) {
      int start = end;
      end += attempt.result().iterations();
      double reached = attempt.result().residual();
      double floor = Double.isFinite(reached) ? reached : 0;
      List<Chart.Point> curve = new ArrayList<>();
      for (Chart.Point point : points) {
        if (point.x() > start && point.x() <= end) {
          curve.add(new Chart.Point(point.x() - start, Math.max(floor, point.y())));
        }
      }
      steps.add(new Step(attempt, curve));
    }
    return steps;
  }
}
