package org.sparsetune.cli;

import java.util.ArrayList;
import java.util.List;

/** The residuals of a solve's attempts. */
final class Convergence {
  private static final int MOST_POINTS = 2000;

  private final List<Curve> curves = new ArrayList<>();

  /** Keeps ever fewer of the iterations as they grow in number, and always the last. */
  static final class Curve {
    private final String name;
    private final List<Chart.Point> points = new ArrayList<>();
    private int stride = 1;

    private Curve(String name) {
      this.name = name;
    }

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

  Curve start(String name) {
    curves.add(new Curve(name));
    return curves.getLast();
  }

  void addTo(Page page, String outcome, double tolerance) {
    List<Chart.Series> series = new ArrayList<>();
    double last = 1;
    for (Curve curve : curves) {
      series.add(new Chart.Series(curve.name, curve.points));
      last = Math.max(last, curve.points.isEmpty() ? 0 : curve.points.getLast().x());
    }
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
