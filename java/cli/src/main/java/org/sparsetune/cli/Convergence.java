package org.sparsetune.cli;

import java.util.ArrayList;
import java.util.List;
import org.sparsetune.solver.SolverExplanation;

/** The residuals of a solve's attempts. */
final class Convergence {
  private static final int MOST_POINTS = 2000;

  private final List<Chart.Series> curves = new ArrayList<>();
  private Curve latest = new Curve();

  /** Keeps ever fewer of the iterations as they grow in number, and always the last. */
  private static final class Curve {
    private final List<Chart.Point> points = new ArrayList<>();
    private int stride = 1;

    void add(int iteration, double residual) {
      if (!(residual > 0 && Double.isFinite(residual))) {
        return; // has no place on a logarithmic axis
      }
      if (!points.isEmpty() && points.getLast().x() % stride != 0) {
        points.removeLast();
      }
      if (points.size() == MOST_POINTS) {
        stride *= 2;
        points.removeIf(point -> point.x() % stride != 0);
      }
      points.add(new Chart.Point(iteration, residual));
    }
  }

  /** Hears of the residual after each iteration of a solve, which may make several attempts. */
  void add(int iteration, double residual) {
    latest.add(iteration, residual);
  }

  /** Ends a solve, and gives each of its attempts a curve. */
  void finish(List<SolverExplanation.Attempt> attempts) {
    int end = 0;
    for (SolverExplanation.Attempt attempt : attempts) {
      int start = end;
      end += attempt.result().iterations();
      List<Chart.Point> points = new ArrayList<>();
      for (Chart.Point point : latest.points) {
        if (point.x() > start && point.x() <= end) {
          points.add(new Chart.Point(point.x() - start, point.y()));
        }
      }
      curves.add(new Chart.Series(attempt.name(), points));
    }
    latest = new Curve();
  }

  void addTo(Page page, String outcome, double tolerance) {
    List<Chart.Series> series = new ArrayList<>(curves);
    double last =
        curves.stream()
            .flatMap(curve -> curve.points().stream())
            .mapToDouble(Chart.Point::x)
            .max()
            .orElse(1);
    if (Double.isFinite(tolerance)) {
      series.add(
          new Chart.Series(
              "tolerance",
              List.of(new Chart.Point(0, tolerance), new Chart.Point(last, tolerance))));
    }
    page.section("Convergence", outcome + ". The curve is the method's own estimate.")
        .chart(
            Chart.lines(
                new Chart.Axis("iteration", false),
                new Chart.Axis("relative residual", true),
                series));
  }
}
