package org.sparsetune.internal.format.tile;

/**
 * Some of a panel's rows in ascending order, each with a stretch of its entries. An encoder hands
 * on part of a panel in this way, and so copies no entry.
 */
public final class RowPieces {
  public int count;

  /** Each piece's row, as {@link Entries#row} numbers it. */
  public int[] row = {};

  public int[] start = {};
  public int[] end = {};

  /** Empties the list, and makes room for so many pieces. */
  public void clear(int most) {
    count = 0;
    if (row.length < most) {
      row = new int[most];
      start = new int[most];
      end = new int[most];
    }
  }

  public void add(int number, int from, int to) {
    row[count] = number;
    start[count] = from;
    end[count++] = to;
  }

  /** Adds the whole of rows [from, to). */
  public void addRows(Entries panel, int from, int to) {
    System.arraycopy(panel.row, from, row, count, to - from);
    System.arraycopy(panel.start, from, start, count, to - from);
    System.arraycopy(panel.start, from + 1, end, count, to - from);
    count += to - from;
  }

  /** Lists all of a panel and nothing else, and returns this list. */
  public RowPieces setAll(Entries panel) {
    clear(panel.rows);
    addRows(panel, 0, panel.rows);
    return this;
  }

  public int length(int piece) {
    return end[piece] - start[piece];
  }

  public int entries() {
    int entries = 0;
    for (int piece = 0; piece < count; piece++) {
      entries += end[piece] - start[piece];
    }
    return entries;
  }
}
