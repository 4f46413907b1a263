package org.sparsetune.io.internal.graph;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.sparsetune.io.EdgeListSummary;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Messages;
import org.sparsetune.io.internal.bytes.Source;
import org.sparsetune.io.internal.entries.Batch;
import org.sparsetune.io.internal.entries.MatrixSink;
import org.sparsetune.io.internal.entries.Shape;
import org.sparsetune.io.internal.graph.ListedEdges.Description;
import org.sparsetune.io.internal.graph.ListedEdges.Indices;
import org.sparsetune.io.internal.text.Cells;

/** Makes a matrix of listed edges. Names that are whole numbers are its indices. */
final class EntryTable {
  /** A graph whose numbers are this much larger than its edge count has mere codes for names. */
  private static final int SPARSEST_NUMBERING = 16;

  private static final int SMALL_NUMBER = 1 << 16;

  private final ListedEdges edges;
  private final Description graph;
  private int rows;
  private int cols;
  private String reading = "";
  private boolean mirrored;

  private EntryTable(ListedEdges edges) {
    this.edges = edges;
    graph = edges.description();
    rows = graph.vertices();
    cols = rows;
    mirrored = graph.undirected();
  }

  static MatrixFile toMatrix(ListedEdges edges, int threads) throws MatrixFormatException {
    EntryTable table = new EntryTable(edges);
    EdgeListSummary list = table.graph.summary();
    if (list != null) {
      if (table.graph.indices() == Indices.AS_NUMBERED
          && list.source().label() == null
          && table.rows >= 2L * edges.size) {
        throw edges.source.error(
            "expected a matrix, but this seems to be mere text; if it is an edge list, add the header source,target");
      }
      table.reading =
          "an edge list, with rows and columns in the order in which the names first come";
    }
    if (table.graph.indices() != Indices.AS_NUMBERED) {
      table.takeNamesAsIndices();
    }
    if (table.graph.indices() == Indices.SYMMETRIC && table.isTriangle()) {
      table.mirrored = true;
      table.reading = "one triangle of a symmetric matrix, as a finite element program writes it";
    }
    return table.build(threads);
  }

  private boolean isTriangle() {
    return IntStream.range(0, edges.size).allMatch(k -> edges.from[k] >= edges.to[k])
        || IntStream.range(0, edges.size).allMatch(k -> edges.from[k] <= edges.to[k]);
  }

  private void takeNamesAsIndices() throws MatrixFormatException {
    double[] numbers = new double[graph.vertices()];
    for (int vertex = 0; vertex < numbers.length; vertex++) {
      numbers[vertex] = wholeNumber(graph.names().apply(vertex));
    }
    double largest = Arrays.stream(numbers).max().orElse(0);
    boolean square = graph.indices() != Indices.RECTANGULAR;
    if (graph.indices() == Indices.SQUARE
        && largest
            > Math.min(
                Shape.MOST_ROWS - 1, SMALL_NUMBER + (double) SPARSEST_NUMBERING * edges.size)) {
      return;
    }
    if (largest >= Shape.MOST_ROWS) {
      throw edges.source.error(
          "the index "
              + BigDecimal.valueOf(largest).toPlainString()
              + " is outside 0.."
              + (Shape.MOST_ROWS - 1));
    }
    // The shape of a matrix without rows or columns has a 0, which is no index.
    boolean onlyShape = !square && edges.size == 1 && edges.value(0) == 0;
    int first = !onlyShape && Arrays.stream(numbers).anyMatch(number -> number == 0) ? 0 : 1;
    edges.renumber(
        vertex -> (int) numbers[vertex] - first, vertex -> (int) numbers[vertex] - first);
    rows =
        square
            ? (int) largest + 1 - first
            : Arrays.stream(edges.from, 0, edges.size).max().orElse(0) + 1;
    cols = square ? rows : Arrays.stream(edges.to, 0, edges.size).max().orElse(0) + 1;
    reading =
        (graph.indices() == Indices.SQUARE ? "an edge list" : "a table of row, column and value")
            + ", counted from "
            + first;

    int last = edges.size - 1;
    if (!square
        && edges.from[last] == rows - 1
        && edges.to[last] == cols - 1
        && edges.value(last) == 0) {
      edges.size--; // it only gives the shape
    }
  }

  private double wholeNumber(String name) throws MatrixFormatException {
    boolean digits = name.chars().allMatch(c -> c >= '0' && c <= '9');
    double number =
        digits || (Cells.isNumber(name) && !name.contains(",")) ? Double.parseDouble(name) : -1;
    if (!(number >= 0 && number == Math.rint(number) && Double.isFinite(number))) {
      throw edges.source.error(
          "'"
              + Messages.printable(name)
              + "' is no index of a row or a column, which is a whole number from 0 or 1");
    }
    return number;
  }

  private MatrixFile build(int threads) throws MatrixFormatException {
    Shape shape =
        new Shape(rows, cols, edges.size, mirrored ? Shape.Mirror.SAME : Shape.Mirror.NONE);
    MatrixSink sink = new MatrixSink();
    sink.begin(edges.source, shape, Source.UNKNOWN, 16);
    Batch batch = new Batch(shape.mirror());
    for (int k = 0; k < edges.size; k++) {
      batch.add(edges.from[k], edges.to[k], edges.value(k), sink);
    }
    sink.drain(batch);
    return sink.finish(edges.source, reading, threads);
  }
}
