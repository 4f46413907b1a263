package org.sparsetune.io.internal.dense;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.sparsetune.io.EdgeListOptions;
import org.sparsetune.io.GraphFile.HeaderRow;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Source;
import org.sparsetune.io.internal.entries.Shape;
import org.sparsetune.io.internal.table.CellNumbers;
import org.sparsetune.io.internal.table.Labels;
import org.sparsetune.io.internal.table.OtherTexts;
import org.sparsetune.io.internal.table.Preview;
import org.sparsetune.io.internal.table.Row;
import org.sparsetune.io.internal.table.Rows;
import org.sparsetune.io.internal.text.Cells;

/** A table of numbers, perhaps with a header above it and an index beside it. */
public final class NumberTable {
  /** A spreadsheet saves its numbers as it shows them, so a total is not exactly their sum. */
  private static final double ROUNDING = 0.01;

  final Source source;
  final Rows rows;

  /** The first row, which may be the header. */
  final Row top;

  final boolean headed;

  /** Whether the first row is taken for numbers, but could be the header of pandas. */
  final boolean mayBeHeaded;

  /** The first rows below any header. */
  final Preview body;

  /** One for each column, or none. */
  final Labels labels;

  /** The first column of numbers. It is 1 if pandas or R has written its index without a label. */
  final int left;

  private final CellNumbers numbers;
  private final DoubleStream.Builder values = DoubleStream.builder();
  private int count;

  /** Of the first column that is read, while each row has had a label. */
  private double labelledSum;

  public NumberTable(Source source, Rows rows, HeaderRow header) throws IOException {
    this.source = source;
    this.rows = rows;
    numbers = new CellNumbers(rows.separator);
    Preview preview = rows.preview();
    top = preview.first();
    headed = header == HeaderRow.DETECT ? isHeader(preview) : header == HeaderRow.PRESENT;
    mayBeHeaded = header == HeaderRow.DETECT && !headed && mayBePandasHeader(top);
    body = headed ? preview.withoutFirst() : preview;
    int width = body.leastWidth();
    List<String> given = headed ? top.cells() : rows.lastComment();
    boolean shifted = headed && given.size() == width - 1 && body.distinct(0) == body.rows().size();
    labels =
        new Labels(
            shifted
                ? Stream.concat(Stream.of(""), given.stream()).toList()
                : headed || given.size() == width ? given : List.of());
    left = width > 1 && headed && (shifted || top.cell(0).isEmpty()) ? 1 : 0;
  }

  public static NumberTable open(Source source) throws IOException {
    Rows rows = new Rows(source, EdgeListOptions.HashLines.DETECT, "numbers");
    OtherTexts.refuseBySignature(source, rows.opening, false);
    NumberTable table = new NumberTable(source, rows, HeaderRow.DETECT);
    if (table.body.rows().isEmpty()) {
      throw table.top.error("expected numbers, but found only " + table.top.quoted());
    }
    return table;
  }

  /** pandas labels columns 0, 1, 2 and so on, and gives a point to each number below them. */
  private boolean isHeader(Preview preview) {
    Row first = preview.first();
    List<Row> below = preview.withoutFirst().rows();
    return (first.cell(0).isEmpty()
            && first.cells().stream()
                .noneMatch(cell -> Cells.isNumber(cell) && Cells.isFloat(cell)))
        || first.cells().stream().allMatch(Cells::isLabel)
        || (mayBePandasHeader(first)
            && !below.isEmpty()
            && below.stream().flatMap(row -> row.cells().stream()).allMatch(Cells::isFloat));
  }

  private boolean mayBePandasHeader(Row row) {
    return row.width() > 1 && !rows.separator.isBlank() && Labels.isPandasHeader(row.cells());
  }

  /** Returns all columns but the index. */
  int[] columns() {
    return IntStream.range(left, body.first().width()).toArray();
  }

  /** Returns these columns' numbers, row by row. */
  public double[] read(int[] columns, IOConsumer<Row> check) throws IOException {
    Row first = body.first();
    Iterator<Row> opening = rows.firstRows().iterator();
    for (Row row; (row = opening.hasNext() ? opening.next() : rows.next()) != null; ) {
      // A spreadsheet's #N/A is no comment.
      if (row.mayBeComment() ? Cells.isMissing(row.cell(0)) : row.line() >= first.line()) {
        refuseTotal(row, columns[0]);
        check.accept(row);
        for (int column : columns) {
          add(row, column);
        }
      }
    }
    return values.build().toArray();
  }

  /** A total has its label beside the numbers, or it is the first row that has no label. */
  private void refuseTotal(Row row, int firstColumn) throws MatrixFormatException {
    for (int column = 0; column <= Math.max(1, firstColumn); column++) {
      row.refuseTotal(column);
    }
    if (firstColumn == 0 || Double.isNaN(labelledSum)) {
      return;
    }
    double value = numbers.parse(row, row.cell(firstColumn));
    boolean labelled = !row.cell(0).isEmpty();
    if (!labelled && count > 1 && Math.abs(value - labelledSum) <= ROUNDING * Math.abs(value)) {
      throw row.error(
          row.quoted()
              + " has no label, and seems to be the total of the rows above; remove it, or label it");
    }
    labelledSum = labelled ? labelledSum + value : Double.NaN;
  }

  /** Refuses a row that has not as many cells as the first. */
  void checkWidth(Row row) throws MatrixFormatException {
    if (row.width() != body.first().width()) {
      throw row.error(
          "this row has " + row.width() + " numbers, but the first has " + body.first().width());
    }
  }

  private void add(Row row, int column) throws MatrixFormatException {
    if (count++ == Shape.MOST_ROWS) {
      throw row.error("a table may have up to " + Shape.MOST_ROWS + " numbers");
    }
    values.add(numbers.parse(row, row.cell(column)));
  }

  /** How many numbers have been read. */
  int count() {
    return count;
  }
}
