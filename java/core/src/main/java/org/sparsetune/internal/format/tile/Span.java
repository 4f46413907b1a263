package org.sparsetune.internal.format.tile;

/** The columns from the smallest to the largest that some entries use. */
public record Span(int first, int length) {
  public static Span of(Entries entries) {
    int least = Integer.MAX_VALUE;
    int most = -1;
    int[] column = entries.column;
    for (int k = 0, size = entries.size; k < size; k++) {
      least = Math.min(least, column[k]);
      most = Math.max(most, column[k]);
    }
    return between(least, most);
  }

  /** Takes pieces whose columns ascend, and so reads only their ends. */
  public static Span ofAscending(int[] column, RowPieces pieces) {
    int least = Integer.MAX_VALUE;
    int most = -1;
    for (int p = 0; p < pieces.count; p++) {
      if (pieces.length(p) > 0) {
        least = Math.min(least, column[pieces.start[p]]);
        most = Math.max(most, column[pieces.end[p] - 1]);
      }
    }
    return between(least, most);
  }

  private static Span between(int least, int most) {
    return most < 0 ? new Span(0, 0) : new Span(least, most - least + 1);
  }

  public int end() {
    return first + length;
  }
}
