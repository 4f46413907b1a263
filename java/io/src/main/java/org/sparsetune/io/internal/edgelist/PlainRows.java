package org.sparsetune.io.internal.edgelist;

import java.util.Arrays;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.graph.ListedEdges;
import org.sparsetune.io.internal.graph.Vertices;
import org.sparsetune.io.internal.table.Rows;
import org.sparsetune.io.internal.text.Fields;
import org.sparsetune.io.internal.text.Text;
import org.sparsetune.io.internal.text.Words;

/**
 * Splits the plain rows in a chunk of an edge list, on any thread. A row is plain if it is ASCII,
 * has the usual number of cells, and could be no comment, header or missing value. {@link Rows}
 * reads all others, and gives all errors.
 */
final class PlainRows implements Rows.Shortcut {
  /**
   * What the first rows have shown, and where the edges go.
   *
   * @param headerKey the key of the sources' label, or 0 without a header
   */
  record Layout(
      char separator,
      EndColumns ends,
      EdgeValues values,
      long headerKey,
      Vertices vertices,
      ListedEdges edges) {}

  /** How many rows' vertices are fetched together. */
  private static final int BLOCK = 128;

  /** By this line, even the numbers of a sorted file are near their usual length. */
  private static final int SETTLED_LINES = 1 << 19;

  private static final int NOT_PLAIN = -1;

  private final Fields fields;
  private final Layout layout;

  /** The bytes that a cell may hold, without quotes and within them. */
  private final boolean[] inBareCell = new boolean[256];

  private final boolean[] inQuotedCell = new boolean[256];

  // For each plain row: where it starts, where the next line does, and its value.
  private int[] rowStarts = new int[BLOCK];
  private int[] rowEnds = new int[BLOCK];
  private double[] values = new double[BLOCK];

  // For each row's source, and then its target.
  private long[] keys = new long[2 * BLOCK];
  private int[] nameStarts = new int[2 * BLOCK];
  private int[] nameLengths = new int[2 * BLOCK];

  private final int[] known = new int[2 * BLOCK];
  private int count;
  private int taken;

  PlainRows(Fields fields, Layout layout) {
    this.fields = fields;
    this.layout = layout;
    for (char c = ' '; c <= '~'; c++) {
      inQuotedCell[c] = "\"\\#%{".indexOf(c) < 0;
      inBareCell[c] = inQuotedCell[c] && c != layout.separator();
    }
  }

  @Override
  public Fields fields() {
    return fields;
  }

  @Override
  public void parseAhead() {
    count = 0;
    taken = 0;
    for (int at = fields.next; at < fields.limit; ) {
      at = splitLine(at);
    }
  }

  /** Returns where the next line starts. */
  private int splitLine(int start) {
    if (count == values.length) {
      grow();
    }
    int end = splitCells(fields.buffer, start);
    if (end != NOT_PLAIN
        && Fields.isLineEnd(fields.buffer[end])
        && keys[2 * count] != layout.headerKey()) {
      rowStarts[count] = start;
      rowEnds[count] = fields.afterLineEnd(end);
      return rowEnds[count++];
    }
    for (end = start; !Fields.isLineEnd(fields.buffer[end]); ) {
      end++;
    }
    return fields.afterLineEnd(end);
  }

  /** Returns where the cells end. */
  private int splitCells(byte[] text, int from) {
    int at = from;
    for (int column = 0; column < layout.ends().width; column++) {
      int before = at;
      at = afterPadding(text, at);
      if (column > 0) {
        if (layout.separator() == ' ' ? at == before : text[at] != layout.separator()) {
          return NOT_PLAIN;
        }
        at = layout.separator() == ' ' ? at : afterPadding(text, at + 1);
      }
      boolean quoted = text[at] == '"';
      boolean[] allowed = quoted ? inQuotedCell : inBareCell;
      int start = quoted ? ++at : at;
      at += Words.leadingDigits(text, at);
      while (allowed[text[at] & 0xFF]) {
        at++;
      }
      int end = at;
      if (quoted ? text[at++] != '"' : end == start && layout.separator() == ' ') {
        return NOT_PLAIN;
      }
      if (!takeCell(text, column, start, end)) {
        return NOT_PLAIN;
      }
    }
    return afterPadding(text, at);
  }

  private int afterPadding(byte[] text, int from) {
    int at = from;
    while (text[at] == ' ' || (text[at] == '\t' && layout.separator() != '\t')) {
      at++;
    }
    return at;
  }

  private boolean takeCell(byte[] text, int column, int start, int end) {
    if (column == layout.values().column) {
      try {
        values[count] = fields.numbers.parse(text, start, end);
        return layout.values().allows(values[count]);
      } catch (NumberFormatException _) {
        return false;
      }
    }
    if (column != layout.ends().source && column != layout.ends().target) {
      return true;
    }
    byte first = text[start];
    boolean likeName =
        layout.ends().holdNumbers
            ? first >= '0' && first <= '9'
            : first > ',' && first != ';' && first != '|';
    if (end == start || !likeName || text[end - 1] == ' ') {
      return false;
    }
    int name = 2 * count + (column == layout.ends().source ? 0 : 1);
    keys[name] = Vertices.key(text, start, end - start);
    nameStarts[name] = start;
    nameLengths[name] = end - start;
    return true;
  }

  private void grow() {
    rowStarts = Arrays.copyOf(rowStarts, 2 * count);
    rowEnds = Arrays.copyOf(rowEnds, 2 * count);
    values = Arrays.copyOf(values, 2 * count);
    keys = Arrays.copyOf(keys, 4 * count);
    nameStarts = Arrays.copyOf(nameStarts, 4 * count);
    nameLengths = Arrays.copyOf(nameLengths, 4 * count);
  }

  @Override
  public int take() throws MatrixFormatException {
    // A quoted name may have gone on through lines that look plain.
    while (taken < count && rowStarts[taken] < fields.next) {
      taken++;
    }
    int first = taken;
    while (taken < count && rowStarts[taken] == fields.next) {
      takeBlock(layout.vertices(), layout.edges());
    }
    fields.line += taken - first;
    ListedEdges edges = layout.edges();
    if (edges.expected == 0
        && fields.line > SETTLED_LINES
        && fields.limit > Text.LONGEST_LINE / 2) {
      edges.expected = (long) (1.1 * count * edges.source.size() / fields.limit);
    }
    return taken - first;
  }

  private void takeBlock(Vertices vertices, ListedEdges edges) throws MatrixFormatException {
    int end = taken + 1;
    while (end < Math.min(count, taken + BLOCK) && rowStarts[end] == rowEnds[end - 1]) {
      end++;
    }
    vertices.lookAhead(keys, 2 * taken, 2 * (end - taken), known);
    for (int row = taken; row < end; row++) {
      edges.add(vertex(vertices, 2 * row), vertex(vertices, 2 * row + 1), values[row]);
    }
    taken = end;
    fields.next = rowEnds[end - 1];
  }

  private int vertex(Vertices vertices, int name) throws MatrixFormatException {
    int vertex = known[name - 2 * taken];
    return vertex >= 0
        ? vertex
        : vertices.number(keys[name], fields.buffer, nameStarts[name], nameLengths[name]);
  }
}
