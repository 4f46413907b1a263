package org.sparsetune.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GraphFileTest {
  @TempDir Path folder;

  private GraphFile read(String text) throws IOException {
    return GraphFile.read(
        Files.writeString(folder.resolve("g.txt"), text), GraphFile.HeaderRow.DETECT, 1, _ -> {});
  }

  private List<String> edges(String text) throws IOException {
    return edges(read(text));
  }

  static List<String> edges(GraphFile graph) {
    List<String> edges = new ArrayList<>();
    int n = graph.matrix().rows();
    for (int cell = 0; cell < n * n; cell++) {
      if (graph.matrix().get(cell / n, cell % n) != 0) {
        edges.add(graph.names().apply(cell / n) + ">" + graph.names().apply(cell % n));
      }
    }
    return edges;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# Directed graph, with a note\n# FromNodeId\tToNodeId\n1\t2\n# more\n2\t3\n",
        "  1  2 \r\n\r\n2 3",
        "\uFEFFSource,Target\r\n1,2\r\n,\r\n2,3\r\n",
        "sep=;\nweight;to;from\n0,5;2;1\n1,5;3;2\n",
        "caller, callee, minutes\n1, 2, 9\n\"2\", 3\n",
        "1 2 {'weight': 1, 'a': 2}\n2 3 {}\n",
        "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n2 3\n"
      })
  void readsEdgesAsPeopleSaveThem(String text) throws IOException {
    assertThat(edges(text)).containsExactly("1>2", "2>3");
  }

  @Test
  void namesAreAnyTextAndNeverBecomeFormulas() throws IOException {
    String text = "#java,\"Zoë, \"\"Z\"\"\"\n#java,=1+1\n-5,@home\n";
    assertThat(edges(text)).containsExactly("#java>Zoë, \"Z\"", "#java>=1+1", "-5>@home");
    Path out = folder.resolve("scores.csv");
    GraphFile.writeScores(out, read(text).names(), new double[] {0, 1, 2, 3, 4});
    assertThat(Files.readAllLines(out))
        .containsExactly(
            "vertex,score",
            "\"#java\",0.0",
            "\"Zoë, \"\"Z\"\"\",1.0",
            "'=1+1,2.0",
            "-5,3.0",
            "'@home,4.0");
  }

  @Test
  void aCommentCanDeclareTheGraphUndirected() throws IOException {
    assertThat(read("# Undirected graph: roads\n1 2\n").undirected()).isTrue();
    assertThat(read("% asym unweighted\n1 2\n").undirected()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      value = {
        "# c/a b/c! line 3: expected the two ends",
        "a b/New York c! line 2: this row has 3 columns",
        "a,b/\"c,d! not closed",
        "# c! no edges",
        "who,friend/a,b/b,c! may be a header or an edge"
      })
  void errorsNameTheCause(String lines, String message) {
    assertThatThrownBy(() -> read(lines.replace('/', '\n')))
        .isInstanceOf(MatrixFormatException.class)
        .hasMessageContainingAll("g.txt", message);
  }
}
