package org.sparsetune.cli;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sparsetune.io.EdgeListSummary;
import org.sparsetune.io.GraphFile;

/** Tells the user how a graph was read, so that a wrong reading shows. */
record GraphReading(
    boolean undirected,
    String directionReason,
    List<String> ignoredWeights,
    @Nullable EdgeListSummary edgeList) {

  /**
   * Describes a graph from a file or a generator.
   *
   * @param chosen whether an option set the direction
   * @param valuesUsed whether a matrix's values count its edges
   */
  static GraphReading of(GraphFile graph, boolean undirected, boolean chosen, boolean valuesUsed) {
    EdgeListSummary list = graph.edgeList();
    List<String> weights =
        list != null
            ? list.ignoredWeights().stream().map(Object::toString).toList()
            : !valuesUsed && graph.hasWeights() ? List.of("the file's values") : List.of();
    String option = undirected ? "--undirected" : "--directed";
    return new GraphReading(
        undirected, chosen ? option + " was given" : graph.directionReason(), weights, list);
  }

  String direction() {
    return undirected ? "undirected" : "directed";
  }

  Map<String, Object> fields() {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("directed", !undirected);
    fields.put("directionReason", directionReason);
    if (edgeList != null) {
      fields.put("sourceColumn", edgeList.source());
      fields.put("targetColumn", edgeList.target());
      fields.put("headerRows", edgeList.headerRows());
      fields.put("commentRows", edgeList.commentRows());
      fields.put("blankRows", edgeList.blankRows());
    }
    fields.put("ignoredWeights", ignoredWeights);
    return fields;
  }

  String text() {
    StringBuilder text = new StringBuilder();
    if (edgeList != null) {
      text.append(
          String.format(
              Locale.ROOT,
              "edges: from %s to %s%nrows skipped: %,d header, %,d comment, %,d blank%n",
              edgeList.source(),
              edgeList.target(),
              edgeList.headerRows(),
              edgeList.commentRows(),
              edgeList.blankRows()));
    }
    text.append("direction: %s, because %s%n".formatted(direction(), directionReason));
    if (!ignoredWeights.isEmpty()) {
      text.append(
          "weights ignored: %s; every edge has length 1%n"
              .formatted(String.join(", ", ignoredWeights)));
    }
    return text.toString();
  }
}
