package org.sparsetune.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.solver.Outcome;

/**
 * The result of a search for eigenvalues or singular values: as JSON fields, as text and as a page.
 *
 * @param valueName what one value is called, such as "eigenvalue"
 * @param summary the result's own sentence
 * @param remarks sentences on what was sought, and on how sure it is that nothing is missing
 * @param shares the share of the variance that each value explains, or none
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record SpectrumReport(
    SpectrumReport.Input input,
    String valueName,
    String summary,
    List<String> remarks,
    Outcome outcome,
    String method,
    int iterations,
    double seconds,
    double[] values,
    double[] residuals,
    double[] shares) {

  /** Positive values that span so many times the least get a logarithmic axis. */
  private static final double WIDE = 1e3;

  record Input(String name, int rows, long nonzeros) {}

  boolean converged() {
    return outcome == Outcome.CONVERGED;
  }

  Map<String, Object> fields() {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("rows", input.rows);
    fields.put("nonzeros", input.nonzeros);
    fields.put("method", method);
    fields.put("converged", converged());
    fields.put("outcome", outcome);
    fields.put("iterations", iterations);
    fields.put("values", finite(values));
    fields.put("residuals", finite(residuals));
    fields.put("seconds", seconds);
    return fields;
  }

  /** JSON has null for a number that has overflowed. */
  static List<@Nullable Double> finite(double[] numbers) {
    return Arrays.stream(numbers)
        .<@Nullable Double>mapToObj(x -> Double.isFinite(x) ? x : null)
        .toList();
  }

  private List<String> header() {
    return shares.length == 0
        ? List.of("value", "residual")
        : List.of("value", "residual", "variance");
  }

  private List<String> cells(int j) {
    List<String> cells = new ArrayList<>();
    cells.add(String.format(Locale.ROOT, "%.14g", values[j]));
    cells.add(String.format(Locale.ROOT, "%.1e", residuals[j]));
    if (shares.length > 0) {
      cells.add(String.format(Locale.ROOT, "%.2f%%", 100 * shares[j]));
    }
    return cells;
  }

  String text() {
    StringBuilder text =
        new StringBuilder(String.format(Locale.ROOT, "%s (%.3f s)", summary, seconds));
    for (int j = -1; j < values.length && values.length > 0; j++) {
      List<String> cells = j < 0 ? header() : cells(j);
      text.append("\n%22s".formatted(cells.getFirst()));
      cells.stream().skip(1).forEach(cell -> text.append("  %8s".formatted(cell)));
    }
    return text.toString();
  }

  Page page() {
    List<String> sentences = new ArrayList<>(remarks);
    sentences.add(
        String.format(
            Locale.ROOT,
            "The matrix has %,d rows and %,d nonzeros. The search took %,d iterations of %s, in %.3f s.",
            input.rows,
            input.nonzeros,
            iterations,
            method,
            seconds));
    if (!converged()) {
      sentences.addFirst(whyNot() + " The values below are only its last approximations.");
    }
    String found =
        String.format(
            Locale.ROOT, "Found %,d %s%s", values.length, valueName, values.length == 1 ? "" : "s");
    Page page =
        new Page("The spectrum of " + input.name)
            .verdict(converged(), converged() ? found : "The search did not converge", sentences);
    if (values.length == 0) {
      return page;
    }
    double least = Arrays.stream(values).min().orElseThrow();
    boolean isWide = least > 0 && Arrays.stream(values).anyMatch(value -> value > WIDE * least);
    page.section(
            "Spectrum",
            "Each dot is one " + valueName + ". A repeated value has a dot for each copy.")
        .chart(chart(new Chart.Axis(valueName, isWide), values));
    if (shares.length > 0) {
      double[] sums = Arrays.stream(shares).map(share -> 100 * share).toArray();
      Arrays.parallelPrefix(sums, Double::sum);
      page.section(
              "Explained variance",
              "Each dot is the share of the total that the components up to it explain.")
          .chart(chart(new Chart.Axis("percent of the variance", false), sums));
    }
    List<String> header = new ArrayList<>(header());
    header.addFirst("number");
    List<List<String>> rows = new ArrayList<>();
    for (int j = 0; j < values.length; j++) {
      rows.add(cells(j));
      rows.getLast().addFirst(String.valueOf(j + 1));
    }
    return page.section(
            "Values",
            "A residual has the units of the values, and bounds or estimates the error of its own.")
        .table(header, rows);
  }

  private String whyNot() {
    return switch (outcome) {
      case ITERATION_LIMIT -> "It reached the iteration limit, which --max-iterations raises.";
      case ILL_CONDITIONED -> "The rounding of the largest entries may hide or distort a value.";
      case STAGNATED -> "Its residuals stopped falling before they met the tolerance.";
      default -> "It ended as " + outcome + ".";
    };
  }

  private static Chart chart(Chart.Axis y, double[] heights) {
    List<Chart.Point> points =
        IntStream.range(0, heights.length)
            .filter(j -> Double.isFinite(heights[j]))
            .mapToObj(j -> new Chart.Point(j + 1, heights[j]))
            .toList();
    return Chart.dots(
        new Chart.Axis("number", false), y, List.of(new Chart.Series(y.title(), points)));
  }
}
