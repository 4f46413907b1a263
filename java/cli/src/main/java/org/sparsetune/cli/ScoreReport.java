package org.sparsetune.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.IntFunction;
import org.sparsetune.CsrMatrix;
import org.sparsetune.graph.Centrality;
import org.sparsetune.graph.Scores;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.io.ScoreFiles;

/** Shows and writes the scores of a graph. */
final class ScoreReport {
  private final Centrality result;
  private final IntFunction<String> names;
  private final boolean undirected;

  /** Each kind of score that the vertices have, by the label of its column. */
  private final Map<String, Scores> kinds = new LinkedHashMap<>();

  private final Map<String, Object> fields = new LinkedHashMap<>();
  private final StringBuilder text = new StringBuilder();

  ScoreReport(
      Centrality result,
      IntFunction<String> names,
      GraphReading reading,
      double seconds,
      double teps) {
    this.result = result;
    this.names = names;
    undirected = reading.undirected();
    kinds.put("score", new Scores(result.scores(), result.errors()));
    fields.put("vertices", result.scores().length);
    fields.put("edges", result.edges());
    fields.putAll(reading.fields());
    fields.put("sources", result.sources());
    fields.put("sampled", result.isSampled());
    fields.put("seconds", seconds);
    fields.put("mteps", teps * 1e-6);
    fields.put("meanScore", Arrays.stream(result.scores()).average().orElse(0));
    text.append(reading.text())
        .append(
            String.format(
                Locale.ROOT,
                "%,d vertices, %,d %s edges, %,d sources: %.3f s, %.1f MTEPS (millions of edges searched a second)",
                result.scores().length,
                result.edges(),
                reading.direction(),
                result.sources(),
                seconds,
                teps * 1e-6));
    show("highest", "betweenness", Ranking.ofVertices(requireNonNull(kinds.get("score")), names));
  }

  private void show(String key, String title, Ranking ranking) {
    list(
        key,
        "highest " + title + (result.isSampled() ? ", with 95% error bars" : ""),
        ranking.entries());
    if (result.isSampled() && ranking.hasNoClearWinner()) {
      text.append(
          "\nthis sample cannot tell which is first; give more --sources, or an --error to reach");
    }
  }

  private void list(String key, String title, List<Ranking.Entry> entries) {
    fields.put(key, entries);
    text.append('\n').append(title).append(':');
    entries.forEach(entry -> text.append('\n').append(entry.text()));
  }

  void addCloseness() {
    kinds.put("closeness", result.closeness());
    kinds.put("harmonic", result.harmonic());
    if (!result.isConnected()) {
      kinds.put("scaled_closeness", result.scaledCloseness());
    }
    show(
        "highestCloseness",
        result.isConnected()
            ? "closeness"
            : "closeness, scaled by the share of the graph that reaches each vertex",
        Ranking.ofVertices(result.scaledCloseness(), names));
    show("highestHarmonic", "harmonic centrality", Ranking.ofVertices(result.harmonic(), names));
  }

  /** Shows each kind of score of one vertex. */
  void addVertex(int vertex) {
    List<Ranking.Entry> entries = new ArrayList<>();
    kinds.forEach(
        (kind, scores) ->
            entries.add(Ranking.Entry.of(kind, scores.values()[vertex], scores.errors()[vertex])));
    list("vertex", "vertex " + names.apply(vertex).replaceAll("\\p{Cc}", "?"), entries);
  }

  void writeEdges(Path file, boolean errorBars) throws IOException {
    show(
        "highestEdges",
        "edge betweenness",
        Ranking.ofEdges(result.edgeScores(), names, undirected));
    SequencedMap<String, CsrMatrix> columns =
        new LinkedHashMap<>(Map.of("score", result.edgeScores().values()));
    if (errorBars) {
      columns.put("error", result.edgeScores().errors());
    }
    if (ScoreFiles.isTable(file)) {
      ScoreFiles.writeEdges(file, names, columns, undirected);
    } else {
      MatrixFiles.write(file, result.edgeScores().values());
    }
    text.append("\nwrote the edges' scores to ").append(file);
  }

  void writeVertices(Path file, boolean errorBars) throws IOException {
    Map<String, double[]> columns = new LinkedHashMap<>();
    kinds.forEach(
        (kind, scores) -> {
          columns.put(kind, scores.values());
          if (errorBars) {
            columns.put(kind.equals("score") ? "error" : kind + "_error", scores.errors());
          }
        });
    if (ScoreFiles.isTable(file)) {
      ScoreFiles.writeVertices(file, names, columns);
    } else {
      MatrixFiles.writeVector(file, result.scores());
    }
    text.append("\nwrote all scores to ").append(file);
  }

  void print(Common common) {
    common.print(fields, text.toString());
  }
}
