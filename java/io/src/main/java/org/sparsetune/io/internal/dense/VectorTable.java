package org.sparsetune.io.internal.dense;

import java.io.IOException;
import java.util.stream.IntStream;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Source;
import org.sparsetune.io.internal.table.Preview;
import org.sparsetune.io.internal.table.Row;
import org.sparsetune.io.internal.table.Separator;
import org.sparsetune.io.internal.text.Cells;
import org.sparsetune.io.internal.text.Numbers;

/** Reads a vector from one column of a table, or from its only row. */
public final class VectorTable {
  private VectorTable() {}

  public static double[] read(Source source) throws IOException {
    NumberTable table = NumberTable.open(source);
    if (!source.part().isEmpty()) {
      return readColumn(table, source.part());
    }
    if (!table.headed && table.body.rows().size() == 1 && table.rows.atEnd()) {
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
    boolean decimalCommas =
        !table.headed
            && separator.symbol == ','
            && body.column(1).stream().allMatch(cell -> cell.matches("\\d*+([eE].*)?"));
    if (picked.isEmpty()
        && (width > 2
            || (counts && (decimalCommas || !Cells.plain(first.cell(0)).matches("[01]"))))) {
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
