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
    return most < 0 ? new Span(0, 0) : new Span(least, most - least + 1);
  }
}
