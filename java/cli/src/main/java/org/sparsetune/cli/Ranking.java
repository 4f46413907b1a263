package org.sparsetune.cli;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sparsetune.graph.EdgeScores;
import org.sparsetune.graph.Scores;

/** The highest scores of one kind, each shown with only the digits that its error bar allows. */
final class Ranking {
  private static final int SHOWN = 10;
  private static final int EXACT_DIGITS = 6;
  private static final int ERROR_DIGITS = 2;

  /** A score that is not finite is null, as JSON has it. */
  record Entry(String name, @Nullable Double score, @Nullable Double error) {
    static Entry of(String name, double score, double error) {
      return new Entry(
          name, Double.isFinite(score) ? score : null, Double.isFinite(error) ? error : null);
    }

    String text() {
      String figure;
      if (score == null) {
        figure = "none";
      } else if (error == null) {
        figure = String.format(Locale.ROOT, "%.2g ± ?", score);
      } else if (error == 0) {
        figure = String.format(Locale.ROOT, "%." + EXACT_DIGITS + "g", score);
      } else {
        BigDecimal bar = BigDecimal.valueOf(error).round(new MathContext(ERROR_DIGITS));
        BigDecimal value = BigDecimal.valueOf(score).setScale(bar.scale(), RoundingMode.HALF_EVEN);
        figure = value.toPlainString() + " ± " + bar.toPlainString();
      }
      return "%24s  %s".formatted(figure, name.replaceAll("\\p{Cc}", "?"));
    }
  }

  private record Candidate(double score, double error, Supplier<String> name) {}

  private final List<Candidate> best = new ArrayList<>();

  static Ranking ofVertices(Scores scores, IntFunction<String> names) {
    Ranking ranking = new Ranking();
    for (int i = 0; i < scores.values().length; i++) {
      int vertex = i;
      if (ranking.admits(scores.values()[vertex])) {
        ranking.add(
            new Candidate(
                scores.values()[vertex], scores.errors()[vertex], () -> names.apply(vertex)));
      }
    }
    return ranking;
  }

  static Ranking ofEdges(EdgeScores scores, IntFunction<String> names, boolean undirected) {
    Ranking ranking = new Ranking();
    for (int row = 0; row < scores.values().rows(); row++) {
      int[] columns = new int[scores.values().rowLength(row)];
      double[] values = new double[columns.length];
      scores.values().copyRow(row, columns, values, 0);
      for (int k = 0; k < columns.length; k++) {
        int from = row;
        int to = columns[k];
        if ((!undirected || from < to) && ranking.admits(values[k])) {
          ranking.add(
              new Candidate(
                  values[k],
                  scores.errors().get(from, to),
                  () -> names.apply(from) + (undirected ? " - " : " -> ") + names.apply(to)));
        }
      }
    }
    return ranking;
  }

  private boolean admits(double score) {
    return best.size() < SHOWN ? !Double.isNaN(score) : score > best.getLast().score();
  }

  private void add(Candidate candidate) {
    best.add(candidate);
    best.sort(Comparator.comparingDouble(each -> -each.score()));
    best.subList(Math.min(SHOWN, best.size()), best.size()).clear();
  }

  List<Entry> entries() {
    return best.stream()
        .map(each -> Entry.of(each.name().get(), each.score(), each.error()))
        .toList();
  }

  /** Whether the error bars of the first two overlap. */
  boolean hasNoClearWinner() {
    return best.size() > 1
        && !(best.get(0).score() - best.get(0).error()
            >= best.get(1).score() + best.get(1).error());
  }
}
