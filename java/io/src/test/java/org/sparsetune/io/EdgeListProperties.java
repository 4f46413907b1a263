package org.sparsetune.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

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
}
