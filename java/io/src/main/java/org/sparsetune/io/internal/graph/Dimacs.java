package org.sparsetune.io.internal.graph;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.sparsetune.io.internal.bytes.Source;
import org.sparsetune.io.internal.entries.Shape;
import org.sparsetune.io.internal.text.Fields;
import org.sparsetune.io.internal.text.Text;

/**
 * Reads the graphs of the DIMACS challenges. After "p PROBLEM vertices edges" come arcs, as "a from
 * to weight", or undirected edges, as "e from to". Vertices count from 1.
 */
public final class Dimacs {
  private static final List<String> DIRECTED = List.of("sp", "max", "asn");
  private static final List<String> UNDIRECTED =
      List.of("edge", "edges", "col", "clq", "mat", "tw");

  private Dimacs() {}

  public static ListedEdges read(Source source) throws IOException {
    Text text = new Text(source);
    Fields fields = text.newFields();
    if (!nextLine(text, fields) || tag(fields) != 'p' || fields.count() < 4) {
      throw fields.error("expected a DIMACS problem line, such as 'p sp 3 2'");
    }
    String problem = fields.text(1).toLowerCase(Locale.ROOT);
    boolean undirected = UNDIRECTED.contains(problem);
    if (!undirected && !DIRECTED.contains(problem)) {
      throw fields.error(
          "the DIMACS problem %s is not read, only %s and %s; convert it to one edge a line"
              .formatted(fields.quoted(1), DIRECTED, UNDIRECTED));
    }
    int vertices = (int) fields.whole(2, "vertex count", 0, Shape.MOST_ROWS);
    long announced = fields.whole(3, "edge count", 0, Shape.MOST_ENTRIES);
    ListedEdges edges =
        ListedEdges.numbered(source, "DIMACS", vertices, announced, undirected, true);

    // The treewidth challenge leaves the tag out.
    int first = problem.equals("tw") ? 0 : 1;
    char wanted = undirected ? 'e' : 'a';
    while (nextLine(text, fields)) {
      int count = fields.count() - first;
      if ((first == 1 && tag(fields) != wanted) || count < 2 || count > 3) {
        throw fields.error(
            "expected a DIMACS edge, such as '"
                + wanted
                + " 1 2 5', but found "
                + fields.quoted(fields.lineStart, fields.lineEnd));
      }
      edges.add(
          (int) fields.whole(first, "vertex", 1, vertices) - 1,
          (int) fields.whole(first + 1, "vertex", 1, vertices) - 1,
          count == 3 ? fields.number(first + 2, "weight") : 1);
    }
    // Some files of the colouring challenge count an edge once for each way.
    if (edges.size != announced
        && !(undirected && (2L * edges.size == announced || edges.size == 2 * announced))) {
      throw fields.error(
          "the problem line announces " + announced + " edges, but the file has " + edges.size);
    }
    return edges;
  }

  /** Passes over comments, and over what is said of single vertices. */
  private static boolean nextLine(Text text, Fields fields) throws IOException {
    while (text.nextLine(fields)) {
      if (tag(fields) != 'c' && tag(fields) != 'n' && !fields.isComment()) {
        return true;
      }
    }
    return false;
  }

  private static char tag(Fields fields) {
    return Character.toLowerCase(fields.firstCharacter());
  }
}
