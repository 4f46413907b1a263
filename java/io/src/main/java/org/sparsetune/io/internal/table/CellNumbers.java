package org.sparsetune.io.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Messages;
import org.sparsetune.io.internal.text.Numbers;

/**
 * Parses the numbers in a table's cells. Where semicolons separate the cells, as spreadsheets write
 * them in much of Europe, they may have a decimal comma.
 */
public final class CellNumbers {
  private static final Pattern GROUPED = Pattern.compile("-?[1-9]\\d{0,2}\\.\\d{3}");

  private final Numbers numbers = new Numbers();
  private final boolean semicolons;
  private boolean decimalCommas;

  /** A number whose point may group thousands. */
  private @Nullable String grouped;

  public CellNumbers(Separator separator) {
    semicolons = separator.symbol == ';';
  }

  public double parse(Row row, String cell) throws MatrixFormatException {
    String spelt = cell.replace('\u2212', '-'); // a typeset minus
    if (semicolons) {
      refuseMixedMarks(row, spelt);
    }
    byte[] text = (semicolons ? spelt.replace(',', '.') : spelt).getBytes(UTF_8);
    try {
      return numbers.parse(text, 0, text.length);
    } catch (NumberFormatException _) {
      String hint =
          cell.matches(".*\\d[., ']\\d{3}[.,]\\d.*")
              ? "; write it without a mark between the thousands"
              : cell.matches("[^,]*\\d,\\d[^,]*") ? Numbers.COMMA_HINT : "";
      throw row.error(
          cell.isEmpty()
              ? "a number is missing in " + row.quoted()
              : "'" + Messages.printable(cell) + "' is not a number" + hint);
    }
  }

  private void refuseMixedMarks(Row row, String cell) throws MatrixFormatException {
    decimalCommas |= cell.contains(",");
    grouped = GROUPED.matcher(cell).matches() ? cell : grouped;
    if (decimalCommas && grouped != null) {
      throw row.error(
          "the table has decimal commas, so the point in '%s' may mark thousands; write it without"
              .formatted(grouped));
    }
  }
}
