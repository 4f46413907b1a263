package org.sparsetune.io.internal.dense;

import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.NodePositions;
import org.sparsetune.io.internal.bytes.Source;
import org.sparsetune.io.internal.entries.Shape;
import org.sparsetune.io.internal.table.Labels;
import org.sparsetune.io.internal.table.Preview;
import org.sparsetune.io.internal.table.Row;
import org.sparsetune.io.internal.text.Cells;

/** Reads the positions of a mesh's nodes. */
public final class NodeTable {
  private static final int MOST_DIMENSIONS = 3;

  private final NumberTable table;

  /** The column that numbers the nodes, or -1. */
  private final int numbering;

  private long lastNumber = -1;

  private NodeTable(NumberTable table) {
    this.table = table;
    Preview body = table.body;
    boolean bareNumbers =
        table.columns().length == MOST_DIMENSIONS + 1
            && body.rows().size() > MOST_DIMENSIONS
            && body.column(table.left).stream().allMatch(Cells::isWhole);
    numbering =
        IntStream.of(table.columns())
            .filter(table.labels::isNodeNumber)
            .findFirst()
            .orElse(bareNumbers && table.labels.ofAxis(0).length == 0 ? table.left : -1);
  }

  public static NodePositions read(Source source) throws IOException {
    return new NodeTable(NumberTable.open(source)).read();
  }

  private NodePositions read() throws IOException {
    int[] axes = labelledAxes();
    if (axes.length == 0) {
      axes = IntStream.of(table.columns()).filter(column -> column != numbering).toArray();
    }
    if (axes.length < 1 || axes.length > MOST_DIMENSIONS) {
      if (table.headed && !new Labels(table.top.cells().stream().skip(1).toList()).areSerial()) {
        throw table.top.error("a node has 1 to 3 coordinates; label them x, y and z");
      }
      return of(DenseTable.read(table, 1), table.source);
    }
    return new NodePositions(axes.length, table.read(axes, this::check));
  }

  /** Returns the columns of x, y and z, as far as they are labelled. */
  private int[] labelledAxes() throws MatrixFormatException {
    IntStream.Builder axes = IntStream.builder();
    for (int axis = 0; axis < MOST_DIMENSIONS; axis++) {
      int[] found = table.labels.ofAxis(axis);
      if (found.length > 1) {
        throw table.top.error(
            "several columns could hold the nodes' %s; label the coordinates x, y and z"
                .formatted("xyz".charAt(axis)));
      }
      IntStream.of(found).forEach(axes);
    }
    int[] found = axes.build().toArray();
    // One letter alone may be a chance, as in "x,height".
    return found.length > 1 ? found : new int[0];
  }

  /** The matrix may follow the rows or the nodes' numbers, so the two must agree. */
  private void check(Row row) throws MatrixFormatException {
    if (!table.headed || row.width() > table.labels.texts.size()) {
      table.checkWidth(row);
    }
    if (numbering >= 0 && Cells.isWhole(row.cell(numbering))) {
      long number = Long.parseLong(Cells.plain(row.cell(numbering)));
      if (number <= lastNumber) {
        throw row.error(
            "node %d follows node %d; sort the rows as the matrix has its nodes, and remove any numbers that then do not rise"
                .formatted(number, lastNumber));
      }
      lastNumber = number;
    }
  }

  /** Takes a row for each node, or if there are more than three columns a column for each. */
  public static NodePositions of(MatrixFile file, Source source) throws MatrixFormatException {
    try (CsrMatrix matrix = file.matrix()) {

      boolean byRows = matrix.cols() <= MOST_DIMENSIONS;
      int dimensions = byRows ? matrix.cols() : matrix.rows();
      long count = (long) matrix.rows() * matrix.cols();
      if (dimensions < 1 || dimensions > MOST_DIMENSIONS || count > Shape.MOST_ROWS) {
        throw source.error(
            "the file has %d x %d numbers, but a node has 1 to 3 coordinates"
                .formatted(matrix.rows(), matrix.cols()));
      }
      double[] values = new double[(int) count];
      Arrays.setAll(
          values,
          k ->
              byRows
                  ? matrix.get(k / dimensions, k % dimensions)
                  : matrix.get(k % dimensions, k / dimensions));
      return new NodePositions(dimensions, values);
    }
  }
}
