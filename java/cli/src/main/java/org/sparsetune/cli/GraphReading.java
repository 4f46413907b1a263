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
    String lengths,
    List<String> ignoredWeights,
    @Nullable EdgeListSummary edgeList) {

  /**
   * Describes a graph from a file or a generator.
   *
   * @param chosen whether an option set the direction
   * @param repeats whether a matrix's values count its edges
   */
  static GraphReading of(
      GraphFile graph, boolean undirected, boolean chosen, boolean weighted, boolean repeats) {
    EdgeListSummary list = graph.edgeList();
    String lengths =
        !weighted ? "" : list == null ? "the file's values" : String.valueOf(list.weight());
    // Only a matrix has its weights kept unasked.
    boolean valuesUsed = weighted || (repeats && graph.weights().isPresent());
    List<String> weights =
        list != null
            ? list.ignoredWeights().stream().map(Object::toString).toList()
            : !valuesUsed && graph.hasWeights() ? List.of("the file's values") : List.of();
    String option = undirected ? "--undirected" : "--directed";
    return new GraphReading(
        undirected,
        chosen ? option + " was given" : graph.directionReason(),
        lengths,
        weights,
        list);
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
    fields.put("weighted", !lengths.isEmpty());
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
    if (!lengths.isEmpty()) {
      text.append("lengths: from %s%n".formatted(lengths));
    } else if (!ignoredWeights.isEmpty()) {
      text.append(
          "weights ignored: %s; every edge has length 1 without --weighted%n"
              .formatted(String.join(", ", ignoredWeights)));
    }
    return text.toString();
  }
}
