package org.sparsetune.cli;

import java.util.List;
import java.util.stream.DoubleStream;

/**
 * A plot, as {@code page.js} hands it to Chart.js.
 *
 * @param labels the groups of a bar chart, whose points' x are then ignored; or none for lines
 * @param joined whether lines join the points of a series
 */
record Chart(
    Chart.Axis x,
    Chart.Axis y,
    List<String> labels,
    List<Chart.Series> series,
    List<String> colours,
    boolean joined) {
  record Axis(String title, boolean logarithmic) {}

  record Point(double x, double y) {}

  record Series(String name, List<Point> points) {
    static Series bars(String name, DoubleStream heights) {
      return new Series(name, heights.mapToObj(height -> new Point(0, height)).toList());
    }
  }

  static Chart lines(Axis x, Axis y, List<Series> series) {
    return new Chart(x, y, List.of(), series, Page.COLOURS, true);
  }

  static Chart dots(Axis x, Axis y, List<Series> series) {
    return new Chart(x, y, List.of(), series, Page.COLOURS, false);
  }

  static Chart bars(String x, Axis y, List<String> labels, List<Series> series) {
    return new Chart(new Axis(x, false), y, labels, series, Page.COLOURS, false);
  }
}
