package org.sparsetune.io.internal.dense;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Source;
import org.sparsetune.io.internal.table.Preview;
import org.sparsetune.io.internal.table.Row;
import org.sparsetune.io.internal.table.Separator;
import org.sparsetune.io.internal.text.Cells;
import org.sparsetune.io.internal.text.Numbers;

/** Reads vectors from the columns of a table, or one from its only row. */
public final class VectorTable {
  private VectorTable() {}

  public static double[] read(Source source) throws IOException {
    return read(NumberTable.open(source));
  }

  /** Reads each column of numbers, except an index. */
  public static List<double[]> readAll(Source source) throws IOException {
    NumberTable table = NumberTable.open(source);
    int[] columns =
        Arrays.stream(table.columns()).filter(column -> !isIndex(table, column)).toArray();
    if (columns.length < 2
        || !source.part().isEmpty()
        || isOneRow(table)
        || mayHaveDecimalCommas(table)) {
      return List.of(read(table));
    }
    if (hasIndexLabel(table) && !countsRows(table)) {
      throw table.top.error(
          "the first column does not count the rows in order; sort them as the matrix has them, and remove that column");
    }
    for (int column = 0; table.headed && column < table.top.width(); column++) {
      table.top.refuseTotal(column);
    }
    double[] values = table.read(columns, table::checkWidth);
    int rows = values.length / columns.length;
    return IntStream.range(0, columns.length)
        .mapToObj(
            j ->
                IntStream.range(0, rows).mapToDouble(i -> values[i * columns.length + j]).toArray())
        .toList();
  }

  /** Returns whether a column holds only words, or numbers the rows. */
  private static boolean isIndex(NumberTable table, int column) {
    return table.body.column(column).stream().allMatch(Cells::isLabel)
        || (column == 0
            && countsRows(table)
            && (table.body.first().width() == 2 || hasIndexLabel(table)));
  }

  private static boolean hasIndexLabel(NumberTable table) {
    return table.headed
        && table.left == 0
        && !table.body.hasWords(0)
        && (table.labels.isIndex(0) || table.labels.isNodeNumber(0));
  }

  private static boolean countsRows(NumberTable table) {
    List<String> cells = table.body.column(0).stream().map(Cells::plain).toList();
    int start = cells.indexOf("0") == 0 ? 0 : 1;
    return IntStream.range(0, cells.size())
        .allMatch(i -> cells.get(i).equals(String.valueOf(start + i)));
  }

  private static boolean isOneRow(NumberTable table) throws IOException {
    return !table.headed && table.body.rows().size() == 1 && table.rows.atEnd();
  }

  private static boolean mayHaveDecimalCommas(NumberTable table) {
    return !table.headed
        && table.rows.separator.symbol == ','
        && table.body.first().width() == 2
        && table.body.column(1).stream().allMatch(cell -> cell.matches("\\d*+([eE].*)?"));
  }

  private static double[] read(NumberTable table) throws IOException {
    if (!table.source.part().isEmpty()) {
      return readColumn(table, table.source.part());
    }
    if (isOneRow(table)) {
      return table.read(table.columns(), _ -> {});
    }
    return readColumn(table, table.headed ? onlyLabelOverNumbers(table.top, table.body) : "");
  }

  /** Returns the label of a column beside which there are only words, or else nothing. */
  private static String onlyLabelOverNumbers(Row header, Preview body) {
    int[] found =
        IntStream.range(0, header.width())
            .filter(column -> !body.column(column).stream().allMatch(Cells::isLabel))
            .toArray();
    return found.length == 1 && header.width() > 1 && header.width() == body.leastWidth()
        ? header.cell(found[0])
        : "";
  }

  private static double[] readColumn(NumberTable table, String picked) throws IOException {
    Preview body = table.body;
    Row first = body.first();
    Separator separator = table.rows.separator;
    int width = Math.max(first.width(), separator.isBlank() ? 0 : table.top.width());
    boolean indexed = width == 2 && picked.isEmpty();
    // pandas and R leave the index without a label, and it may then hold anything.
    boolean counts = indexed && !body.hasWords(0) && !table.top.cell(0).isEmpty();
    if (picked.isEmpty()
        && (width > 2
            || (counts
                && (mayHaveDecimalCommas(table) || !Cells.plain(first.cell(0)).matches("[01]"))))) {
      throw severalColumns(first, width, separator);
    }
    int column = picked.isEmpty() ? width - 1 : table.labels.named(picked, true, width, table.top);
    int start = counts ? Integer.parseInt(Cells.plain(first.cell(0))) : 0;
    return table.read(
        new int[] {column},
        row -> {
          if (row.width() > width
              || (counts
                  && !Cells.plain(row.cell(0)).equals(String.valueOf(start + table.count())))) {
            throw severalColumns(row, row.width(), separator);
          }
        });
  }

  private static MatrixFormatException severalColumns(Row row, int width, Separator separator) {
    return row.error(
        "expected one number a line, but %s has %d columns; pick one by adding #LABEL or #NUMBER to the file's name%s"
            .formatted(
                row.quoted(),
                width,
                width == 2 && separator.symbol == ',' ? Numbers.COMMA_HINT : ""));
  }
}
