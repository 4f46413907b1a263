package org.sparsetune.io.internal.dense;

import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.entries.MatrixSink;
import org.sparsetune.io.internal.table.Direction;
import org.sparsetune.io.internal.table.Labels;
import org.sparsetune.io.internal.table.OtherTexts;
import org.sparsetune.io.internal.table.Row;
import org.sparsetune.io.internal.text.Cells;

/** Tells a dense matrix from a list of entries or edges, and reads it. */
public final class DenseTable {
  private DenseTable() {}

  /** Stops if the table is square, and could be read either way. */
  public static boolean isDense(NumberTable table) throws MatrixFormatException {
    List<Row> body = table.body.rows();
    if (body.isEmpty() || !mayBeDense(table)) {
      return false;
    }
    int width = body.stream().mapToInt(Row::width).max().orElseThrow() - table.left;
    boolean square = table.rows.atEnd() ? body.size() == width : body.size() <= width;
    boolean indices =
        width > 1
            && IntStream.of(table.left, table.left + 1)
                .mapToObj(table.body::column)
                .flatMap(List::stream)
                .filter(Cells::isNumber)
                .allMatch(Cells::isWhole);
    if (table.mayBeHeaded && body.size() == width + 1 && (width > 2 || !indices)) {
      throw table.top.error(
          table.top.quoted()
              + " may be pandas' header or a row of the matrix; say which with --header present or absent");
    }
    boolean bare = !table.headed || labelsOf(table).areSerial();
    if (!indices) {
      return square || (width > 3 && bare);
    }
    if (!square || table.body.leastWidth() - table.left < width || isSpeltAsEntries(table)) {
      return false;
    }
    if (width > 3 && (bare || table.body.hasWords(0))) {
      return true;
    }
    throw table
        .body
        .first()
        .error(
            "this may be a dense matrix, or %s; for the latter, give it the header %s, and for the former, write it as Matrix Market"
                .formatted(
                    width == 2 ? "two edges" : width == 3 ? "three entries" : "a list of edges",
                    width == 2 ? "source,target" : "row,col,value"));
  }

  /** A few cells that are no numbers do not make it a list. Reading it then names them. */
  private static boolean mayBeDense(NumberTable table) {
    return !table.source.hasSuffix("mtx|mm")
        && !OtherTexts.isFiniteElementMatrix(table.source)
        && !labelsOf(table).describeEdges()
        && !new Direction(table.rows.preamble, table.labels).isDeclaredInComment()
        && IntStream.of(table.columns()).allMatch(table.body::holdsMostlyNumbers);
  }

  /** The words of a comment count only if they surely label the ends. */
  private static Labels labelsOf(NumberTable table) {
    boolean labelled = table.headed || table.labels.isSurelyHeader();
    return new Labels(labelled ? table.labels.texts.stream().skip(table.left).toList() : List.of());
  }

  /**
   * Whether the rows are as a written .txt file has its entries: in order, and with typed values.
   */
  private static boolean isSpeltAsEntries(NumberTable table) {
    List<Row> body = table.body.rows();
    Comparator<Row> order =
        Comparator.<Row>comparingInt(row -> Integer.parseInt(row.cell(0)))
            .thenComparingInt(row -> Integer.parseInt(row.cell(1)));
    return body.stream()
            .allMatch(
                row ->
                    row.width() == 3
                        && (row.cell(0) + " " + row.cell(1)).matches("[1-9]\\d{0,8} [1-9]\\d{0,8}")
                        && Cells.isFloat(row.cell(2)))
        && body.equals(body.stream().sorted(order).toList());
  }

  /** Takes all columns but the index. */
  public static MatrixFile read(NumberTable table, int threads) throws IOException {
    int[] columns = table.columns();
    for (int column = 0; table.headed && column < table.top.width(); column++) {
      table.top.refuseTotal(column);
    }
    double[] values = table.read(columns, table::checkWidth);
    MatrixSink sink = new MatrixSink();
    sink.takeDense(
        table.source,
        values.length / columns.length,
        columns.length,
        false,
        Arrays.stream(values).iterator()::nextDouble,
        null);
    return sink.finish(table.source, "a dense table", threads);
  }
}
