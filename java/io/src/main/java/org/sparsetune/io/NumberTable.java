package org.sparsetune.io;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** Reads a vector, or a dense matrix, from a table of numbers. */
final class NumberTable {
  private final Rows rows;
  private final Numbers numbers = new Numbers();
  private final DoubleStream.Builder values = DoubleStream.builder();
  private int count;

  private NumberTable(Rows rows) {
    this.rows = rows;
  }

  /** Takes one column, with or without a header and an index beside it, or one row. */
  static double[] readVector(Source source) throws IOException {
    NumberTable table = open(source);
    Row first = table.rows.preview().first();
    boolean headed = isHeader(first);
    Preview body = table.body();
    if (!headed && body.rows().size() == 1 && table.rows.atEnd() && source.part().isEmpty()) {
      table.addCells(first, 0);
    } else {
      table.readColumn(
          source.part().isEmpty() && headed ? onlyLabelOverNumbers(first, body) : source.part(),
          headed ? first : null,
          body);
    }
    return table.values.build().toArray();
  }

  private static NumberTable open(Source source) throws IOException {
    Rows rows = new Rows(source, EdgeListOptions.HashLines.DETECT, "numbers");
    OtherFormats.refuseBySignature(source, rows.opening, false);
    return new NumberTable(rows);
  }

  private static boolean isHeader(Row first) {
    return first.cell(0).isEmpty() || first.cells().stream().allMatch(NumberTable::isLabel);
  }

  /** Returns the first rows, without any header. */
  private Preview body() throws IOException {
    Preview preview = rows.preview();
    Preview body = isHeader(preview.first()) ? preview.withoutFirst() : preview;
    if (body.rows().isEmpty()) {
      throw preview.first().error("expected numbers, but found only " + preview.first().quoted());
    }
    return body;
  }

  /** Returns the label of a column beside which there are only words, or else nothing. */
  private static String onlyLabelOverNumbers(Row header, Preview body) {
    int[] found =
        IntStream.range(0, header.width())
            .filter(column -> !body.column(column).stream().allMatch(NumberTable::isLabel))
            .toArray();
    return found.length == 1 && header.width() > 1 && header.width() == body.leastWidth()
        ? header.cell(found[0])
        : "";
  }

  private static boolean isLabel(String cell) {
    return Preview.isWord(cell)
        && !Preview.isNumber(cell.replaceFirst("[dD]", "e"))
        && !cell.matches("(?i)[+-]?(inf(inity)?|nan)");
  }

  private void readColumn(String picked, @Nullable Row header, Preview body) throws IOException {
    Row first = body.first();
    int width =
        Math.max(first.width(), header == null || rows.separator.isBlank() ? 0 : header.width());
    boolean indexed = width == 2 && picked.isEmpty();
    // pandas and R leave the index without a label, and it may then hold anything.
    boolean counts = indexed && !body.hasWords(0) && (header == null || !header.cell(0).isEmpty());
    boolean decimalCommas =
        header == null
            && rows.separator.symbol == ','
            && body.column(1).stream().allMatch(cell -> cell.matches("\\d*+([eE].*)?"));
    if (picked.isEmpty()
        && (width > 2 || (counts && (decimalCommas || !first.cell(0).matches("[01]"))))) {
      throw severalColumns(first, width);
    }
    int column = picked.isEmpty() ? width - 1 : find(picked, header, first, width);
    forEachRow(
        first,
        row -> {
          if (row.width() > width
              || (counts
                  && !row.cell(0)
                      .equals(String.valueOf(Integer.parseInt(first.cell(0)) + count)))) {
            throw severalColumns(row, row.width());
          }
          add(row, column);
        });
  }

  private MatrixFormatException severalColumns(Row row, int width) {
    return row.error(
        "expected one number a line, but %s has %d columns; pick one by adding #LABEL or #NUMBER to the file's name%s"
            .formatted(
                row.quoted(),
                width,
                width == 2 && rows.separator.symbol == ',' ? Numbers.COMMA_HINT : ""));
  }

  private static int find(String picked, @Nullable Row header, Row first, int width)
      throws MatrixFormatException {
    int[] found = header == null ? new int[0] : new Labels(header.cells()).find(picked);
    if (header != null && found.length == 1) {
      return found[0] + Math.max(0, width - header.width()); // R gives its row names no label
    }
    if (picked.matches("[1-9]\\d{0,8}") && Integer.parseInt(picked) <= width) {
      return Integer.parseInt(picked) - 1;
    }
    throw (header == null ? first : header)
        .error(
            "no single column is '"
                + picked
                + "'; give a label from the header, or a number from 1 to "
                + width);
  }

  /** Whether the rows are all numbers, and yet no triplets or edges. */
  static boolean isDenseMatrix(Rows rows) throws IOException {
    Preview preview = rows.preview();
    int width = preview.first().width();
    int height = preview.rows().size();
    boolean indices =
        Stream.concat(preview.column(0).stream(), preview.column(1).stream())
            .allMatch(cell -> Vertices.plain(cell).matches("\\d++"));
    boolean square = rows.atEnd() ? height == width : height <= width;
    if (!(width > 3
            ? square || !indices
            : square && (!indices || (width == 3 && isSymmetric(preview))))
        || !preview.rows().stream()
            .allMatch(
                row -> row.width() == width && row.cells().stream().allMatch(Preview::isNumber))) {
      return false;
    }
    if (width == 3 && indices) {
      throw preview
          .first()
          .error(
              "this may be a dense matrix, or three entries; for entries, add the header row,col,value, and else write it as Matrix Market");
    }
    return !new Direction(rows.preamble, new Labels(List.of())).isDeclaredInComment();
  }

  private static boolean isSymmetric(Preview square) {
    return IntStream.range(0, square.rows().size())
        .allMatch(i -> square.column(i).equals(square.rows().get(i).cells()));
  }

  static MatrixFile readMatrix(Source source, Rows rows, int threads) throws IOException {
    return new NumberTable(rows).readRows(source, rows.preview().first(), 0, threads);
  }

  /** Takes all columns but the index that pandas and R write without a label. */
  static MatrixFile readDense(Source source, int threads) throws IOException {
    NumberTable table = open(source);
    Row top = table.rows.preview().first();
    Row first = table.body().first();
    boolean indexed = top.cell(0).isEmpty() || top.width() == first.width() - 1;
    return table.readRows(source, first, indexed && first.width() > 1 ? 1 : 0, threads);
  }

  private MatrixFile readRows(Source source, Row first, int skipped, int threads)
      throws IOException {
    forEachRow(
        first,
        row -> {
          if (row.width() != first.width()) {
            throw row.error(
                "this row has " + row.width() + " numbers, but the first has " + first.width());
          }
          addCells(row, skipped);
        });
    int width = first.width() - skipped;
    MatrixSink sink = new MatrixSink();
    sink.takeDense(source, count / width, width, false, values.build().iterator()::nextDouble);
    return sink.finish(source, threads).readAs("a dense table");
  }

  private void forEachRow(Row first, IOConsumer<Row> action) throws IOException {
    Iterator<Row> opening = rows.firstRows().iterator();
    for (Row row; (row = opening.hasNext() ? opening.next() : rows.next()) != null; ) {
      // A spreadsheet's #N/A is no comment.
      if (row.mayBeComment() ? Preview.isMissing(row.cell(0)) : row.line() >= first.line()) {
        action.accept(row);
      }
    }
  }

  private void addCells(Row row, int skipped) throws MatrixFormatException {
    for (int column = skipped; column < row.width(); column++) {
      add(row, column);
    }
  }

  private void add(Row row, int column) throws MatrixFormatException {
    if (count++ == Shape.MOST_ROWS) {
      throw row.error("a table may have up to " + Shape.MOST_ROWS + " numbers");
    }
    values.add(numbers.parse(row, row.cell(column), rows.separator));
  }
}
