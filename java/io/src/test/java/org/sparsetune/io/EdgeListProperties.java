package org.sparsetune.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.sparsetune.CsrMatrix;

class EdgeListProperties {
  /** A header, and a row in which the arguments are its number from 0, its ends and its weight. */
  private record Style(String header, String row) {}

  private static final List<Style> STYLES =
      List.of(
          new Style("# SNAP\n", "%2$s\t%3$s\n"),
          new Style("", "%2$s %3$s %4$s\n"),
          new Style("", "%2$s,%3$s,%4$s\r\n"),
          new Style(",source,target,weight\n", "%s,%s,%s,%s\n"),
          new Style("\"from\" \"to\" \"weight\"\n", "\"%s\" \"%s\" \"%s\" %s\n"),
          new Style("\uFEFFWeight;Target;Source\r\n", "%4$s;\"%3$s\";%2$s\r\n"),
          new Style("caller,callee,start,end\n", "%2$s,%3$s,%1$s,%4$s\n"));

  /** The edges are a random walk. */
  @Property(tries = 300, seed = "1")
  void ordinaryFilesNeedNoOption(
      @ForAll @IntRange(min = 8, max = 60) int rows, @ForAll boolean words, @ForAll long seed)
      throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    Style style = STYLES.get(random.nextInt(STYLES.size()));
    StringBuilder text = new StringBuilder(style.header());
    Set<String> expected = new HashSet<>();
    String prefix = words ? "user" : "";
    for (int row = 0, last = 0; row < rows; row++) {
      String from = prefix + last;
      last = random.nextInt(rows);
      text.append(style.row().formatted(row, from, prefix + last, 1 + random.nextInt(9)));
      expected.add(from + ">" + prefix + last);
    }
    Path file = Files.writeString(Files.createTempFile("edges", ".txt"), text);
    try {
      GraphFile graph = GraphFile.read(file, EdgeListOptions.defaults(), 1, _ -> {});
      assertThat(GraphFileTest.edges(graph)).containsExactlyInAnyOrderElementsOf(expected);
    } finally {
      Files.delete(file);
    }
  }

  /** Most rows are split by other threads. A few, of every odd kind, lie between them. */
  @Property(tries = 12, seed = "1")
  void aLongFileGivesEveryEdgeAndNumbersItsLines(
      @ForAll @IntRange(min = 1, max = 3) int threads, @ForAll long seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    String separator = List.of(",", "\t", " ", "; ").get(random.nextInt(4));
    String prefix = List.of("", "a_name_of_some_length_", "Zoë").get(random.nextInt(3));
    String lineEnd = random.nextBoolean() ? "\n" : "\r\n";
    String header = String.join(separator, "from", "to", "weight", "note") + lineEnd;
    StringBuilder text = new StringBuilder(header);
    Map<List<String>, Integer> expected = new HashMap<>();
    while (text.length() < 2_500_000) {
      List<String> ends = List.of(prefix + random.nextInt(300), prefix + random.nextInt(300));
      int weight = 1 + random.nextInt(999);
      int oddity = random.nextInt(200);
      boolean spansLines = oddity == 0 && !separator.equals(" ");
      String note =
          spansLines
              ? "\"two\n" + String.join(separator, "1", "2", "3", "x") + "\nlines\""
              : "x".repeat(20);
      String source = oddity == 1 ? '"' + ends.getFirst() + '"' : ends.getFirst();
      text.append(oddity == 2 ? "# a note\n\n" : oddity == 3 ? header : "");
      text.append(String.join(separator, source, ends.getLast(), String.valueOf(weight), note))
          .append(lineEnd);
      expected.merge(ends, weight, Math::min);
    }
    Path file = Files.writeString(Files.createTempFile("edges", ".txt"), text);
    EdgeListOptions options = EdgeListOptions.defaults().weighted(true);
    try {
      GraphFile graph = GraphFile.read(file, options, threads, _ -> {});
      CsrMatrix weights = graph.weights().orElseThrow();
      assertThat(weights.nonzeros()).isEqualTo(expected.size());
      assertThat(expected.entrySet())
          .allMatch(
              edge ->
                  weights.get(
                          graph.indexOf(edge.getKey().getFirst()),
                          graph.indexOf(edge.getKey().getLast()))
                      == edge.getValue());

      Files.writeString(file, text.append(String.join(separator, "1", "2", "-3", "x")));
      assertThatThrownBy(() -> GraphFile.read(file, options, threads, _ -> {}))
          .hasMessageContaining("line " + text.toString().lines().count() + ": the weight");
    } finally {
      Files.delete(file);
    }
  }
}
