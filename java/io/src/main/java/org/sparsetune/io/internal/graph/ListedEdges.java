package org.sparsetune.io.internal.graph;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.EdgeListSummary;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Source;
import org.sparsetune.io.internal.entries.Batch;
import org.sparsetune.io.internal.entries.Shape;

/** The edges of a graph as its file lists them, on their way to a graph or a matrix. */
public final class ListedEdges {
  /** What the file says beside its edges. */
  public record Description(
      int vertices,
      VertexNames names,
      boolean undirected,
      String directionReason,
      @Nullable EdgeListSummary summary,
      Indices indices) {}

  /** How the vertices become a matrix's rows and columns. */
  public enum Indices {
    /** In the order of their numbers here. */
    AS_NUMBERED,
    /** Their names are indices into a square matrix. */
    SQUARE,
    /** Likewise, and if the entries lie in one triangle, they are mirrored. */
    SYMMETRIC,
    /** Their names are indices, and rows and columns are counted apart. */
    RECTANGULAR
  }

  public final Source source;
  public int[] from = new int[64];
  public int[] to = new int[64];
  public int size;

  /** A guess at the final size, which saves growing step by step. */
  public long expected;

  private double @Nullable [] values;
  private @Nullable Description description;

  public ListedEdges(Source source, boolean keepsValues) {
    this.source = source;
    values = keepsValues ? new double[from.length] : null;
  }

  /** Starts a graph whose header gives its size, and whose vertices count from 1. */
  static ListedEdges numbered(
      Source source,
      String format,
      int vertices,
      long edges,
      boolean undirected,
      boolean keepsValues)
      throws MatrixFormatException {
    Optional<String> objection =
        new Shape(vertices, vertices, edges, Shape.Mirror.NONE).objection(source.size(), 24);
    if (objection.isPresent()) {
      throw source.error(objection.get());
    }
    return new ListedEdges(source, keepsValues)
        .describe(
            new Description(
                vertices,
                new VertexNames.Numbered(1, vertices),
                undirected,
                "the format is " + format,
                null,
                Indices.AS_NUMBERED));
  }

  public ListedEdges describe(Description given) {
    description = given;
    return this;
  }

  Description description() {
    return requireNonNull(description);
  }

  public void add(int start, int end, double value) throws MatrixFormatException {
    if (size == from.length) {
      grow();
    }
    from[size] = start;
    to[size] = end;
    if (values != null) {
      values[size] = value;
    }
    size++;
  }

  private void grow() throws MatrixFormatException {
    if (size == Shape.MOST_ROWS) {
      throw source.error("the file lists more than " + Shape.MOST_ROWS + " edges");
    }
    int capacity = (int) Math.min(Shape.MOST_ROWS, Math.max(2L * size, expected));
    from = Arrays.copyOf(from, capacity);
    to = Arrays.copyOf(to, capacity);
    values = values == null ? null : Arrays.copyOf(values, capacity);
  }

  boolean keepsValues() {
    return values != null;
  }

  public double value(int edge) {
    return values == null ? 1 : values[edge];
  }

  void renumber(IntUnaryOperator start, IntUnaryOperator end) {
    for (int k = 0; k < size; k++) {
      from[k] = start.applyAsInt(from[k]);
      to[k] = end.applyAsInt(to[k]);
    }
  }

  public MatrixFile toMatrix(int threads) throws MatrixFormatException {
    return EntryTable.toMatrix(this, threads);
  }

  public Graph toGraph(boolean weighted, int threads) {
    Description graph = description();
    if (weighted && values != null) {
      return shortestOfParallels(graph);
    }
    CsrMatrix.Builder counts = CsrMatrix.builder(graph.vertices(), graph.vertices());
    int block = Math.min(size, Batch.FULL);
    double[] ones = new double[block];
    Arrays.fill(ones, 1);
    for (long k = 0; k < size; k += block) {
      int end = (int) Math.min(size, k + block);
      counts.addAll(
          Arrays.copyOfRange(from, (int) k, end),
          Arrays.copyOfRange(to, (int) k, end),
          ones,
          (int) (end - k));
    }
    boolean dropsWeights = values != null && IntStream.range(0, size).anyMatch(k -> value(k) != 1);
    return new Graph(counts.finish(threads), null, graph, dropsWeights);
  }

  /** Only the shortest of parallel edges can lie on a shortest path, so only those are counted. */
  private Graph shortestOfParallels(Description graph) {
    int vertices = graph.vertices();
    // Each vertex's edges are chained, from the last to the first.
    int[] last = new int[vertices];
    int[] previous = new int[size];
    Arrays.fill(last, -1);
    for (int k = 0; k < size; k++) {
      previous[k] = last[from[k]];
      last[from[k]] = k;
    }
    CsrMatrix.RowBuilder countRows = CsrMatrix.rowBuilder(vertices, vertices);
    CsrMatrix.RowBuilder weightRows = CsrMatrix.rowBuilder(vertices, vertices);
    int[] slotOf = new int[vertices];
    int[] columns = new int[vertices];
    double[] counts = new double[vertices];
    double[] weights = new double[vertices];
    for (int vertex = 0; vertex < vertices; vertex++) {
      int length = 0;
      for (int k = last[vertex]; k >= 0; k = previous[k]) {
        int slot = slotOf[to[k]];
        boolean isNew = slot >= length || columns[slot] != to[k];
        if (isNew) {
          slot = length++;
          slotOf[to[k]] = slot;
          columns[slot] = to[k];
        }
        if (isNew || value(k) < weights[slot] || Double.isNaN(value(k))) {
          weights[slot] = value(k);
          counts[slot] = 1;
        } else if (value(k) == weights[slot]) {
          counts[slot]++;
        }
      }
      countRows.addRow(columns, counts, length);
      weightRows.addRow(columns, weights, length);
    }
    return new Graph(inRowOrder(countRows), inRowOrder(weightRows), graph, false);
  }

  private static CsrMatrix inRowOrder(CsrMatrix.RowBuilder rows) {
    try (CsrMatrix built = rows.build()) {
      return built.inRowOrder();
    }
  }
}
