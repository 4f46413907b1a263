package org.sparsetune.io.internal.table;

import java.util.List;
import java.util.regex.Pattern;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Messages;

/**
 * A row of an edge list.
 *
 * @param line counts from 1
 * @param text the row's first line, as the file has it
 * @param cells without the empty ones that spreadsheets add at the end
 * @param mayBeComment whether it starts with # or %, yet has the shape of an edge
 */
public record Row(String file, long line, String text, List<String> cells, boolean mayBeComment) {
  /** As spreadsheets label them, and pandas its margins. */
  private static final Pattern TOTAL =
      Pattern.compile(
          "All|(?iu:(.* )?(sub-?)?total[se]?(\\W.*)?|(sum|summe|somme|suma|gesamt\\w*|mean|average):?)");

  /** Returns an empty cell for a column past the last. */
  public String cell(int column) {
    return column < cells.size() ? cells.get(column) : "";
  }

  public int width() {
    return cells.size();
  }

  /** Refuses a row or a column that, by this cell, sums up the others. */
  public void refuseTotal(int column) throws MatrixFormatException {
    String label = cell(column);
    if (!label.isEmpty() && label.charAt(0) >= 'A' && TOTAL.matcher(label).matches()) {
      throw error(
          "'%s' seems to label a total of the others, and no data; remove it, or else rename it"
              .formatted(Messages.printable(label)));
    }
  }

  public String quoted() {
    return "'" + Messages.printable(text.strip().replace('\t', ' ')) + "'";
  }

  public MatrixFormatException error(String cause) {
    return Messages.atLine(file, line, cause);
  }
}
