package org.sparsetune.io;

import java.util.List;

/**
 * A row of an edge list.
 *
 * @param line counts from 1
 * @param text the row's first line, as the file has it
 * @param cells without the empty ones that spreadsheets add at the end
 * @param mayBeComment whether it starts with # or %, yet has the shape of an edge
 */
record Row(String file, long line, String text, List<String> cells, boolean mayBeComment) {
  /** Returns an empty cell for a column past the last. */
  String cell(int column) {
    return column < cells.size() ? cells.get(column) : "";
  }

  int width() {
    return cells.size();
  }

  String quoted() {
    return "'" + Fields.printable(text.strip().replace('\t', ' ')) + "'";
  }

  MatrixFormatException error(String cause) {
    return new MatrixFormatException(file + " line " + line + ": " + cause);
  }
}
