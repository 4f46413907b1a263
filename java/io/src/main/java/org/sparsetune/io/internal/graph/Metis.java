package org.sparsetune.io.internal.graph;

import java.io.IOException;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Source;
import org.sparsetune.io.internal.entries.Shape;
import org.sparsetune.io.internal.text.Fields;
import org.sparsetune.io.internal.text.Text;

/**
 * Reads the graphs of METIS and Chaco. The first line is "vertices edges [fmt [ncon]]". Each later
 * line, even an empty one, lists a vertex's neighbours, from 1. The digits of fmt say whether a
 * line starts with a size, whether ncon weights of the vertex follow, and whether each neighbour
 * has a weight.
 */
public final class Metis {
  private final Text text;
  private final Fields fields;
  private final int vertices;
  private final long announced;
  private final boolean weighted;
  private final int vertexFields;
  private final ListedEdges edges;

  private long listed;

  /**
   * The hashes of the edges that are listed one way, less those of the edges listed the other way.
   */
  private long imbalance;

  public static ListedEdges read(Source source) throws IOException {
    return new Metis(source).readVertices();
  }

  private Metis(Source source) throws IOException {
    text = new Text(source);
    fields = text.newFields();
    do {
      if (!text.nextLine(fields)) {
        throw source.error("the file is empty");
      }
    } while (fields.isComment());
    String format = fields.count() > 2 ? fields.text(2) : "0";
    if (fields.count() < 2 || fields.count() > 4 || !format.matches("[01]{1,3}")) {
      throw fields.error(
          "expected a METIS header: vertices, edges, and perhaps a format such as 001");
    }
    vertices = (int) fields.whole(0, "vertex count", 0, Shape.MOST_ROWS);
    announced = fields.whole(1, "edge count", 0, Shape.MOST_ENTRIES);
    int flags = Integer.parseInt(format, 2);
    int constraints =
        fields.count() > 3
            ? (int) fields.whole(3, "count of vertex weights", 0, Text.LONGEST_LINE)
            : 1;
    weighted = (flags & 1) != 0;
    vertexFields = (flags >> 2) + ((flags & 2) == 0 ? 0 : Math.max(1, constraints));
    edges = ListedEdges.numbered(source, "METIS", vertices, announced, true, weighted);
  }

  private ListedEdges readVertices() throws IOException {
    // Empty lines are passed over, so a line's number tells its vertex.
    long linesAbove = fields.line;
    while (text.nextLine(fields)) {
      if (fields.isComment()) {
        linesAbove++;
      } else if (fields.line - linesAbove > vertices) {
        throw fields.error(
            "the METIS header announces "
                + vertices
                + " vertices, but more lines follow; if this is an edge list, give --source and --target");
      } else {
        readNeighbours((int) (fields.line - linesAbove - 1));
      }
    }
    if (listed != 2 * announced) {
      throw text.source.error(
          "the METIS header announces "
              + announced
              + " edges, each listed at both ends, but the file lists "
              + listed
              + " ends");
    }
    if (imbalance != 0) {
      throw text.source.error("some edge of this METIS file is not listed alike at both its ends");
    }
    return edges;
  }

  private void readNeighbours(int vertex) throws MatrixFormatException {
    fields.rewind();
    for (int i = 0; i < vertexFields; i++) {
      requireField("the vertex's weights");
      fields.number(0, "vertex weight");
    }
    while (fields.nextField()) {
      int neighbour = (int) fields.whole(0, "neighbour", 1, vertices) - 1;
      double weight = 1;
      if (weighted) {
        requireField("a weight after each neighbour");
        weight = fields.number(0, "weight");
      }
      listed++;
      long pair = (long) Math.max(vertex, neighbour) << Integer.SIZE | Math.min(vertex, neighbour);
      imbalance +=
          Integer.signum(vertex - neighbour)
              * Vertices.mix(Vertices.mix(pair) + Double.doubleToLongBits(weight));
      if (neighbour <= vertex) {
        edges.add(vertex, neighbour, weight);
      }
    }
  }

  private void requireField(String what) throws MatrixFormatException {
    if (!fields.nextField()) {
      throw fields.error("expected " + what + ", as the METIS header announces");
    }
  }
}
