package org.sparsetune.internal.format.survey;

import java.util.Arrays;
import org.sparsetune.internal.format.tile.Entries;

/** How much of x a matrix reads at random. */
public final class Scatter {
  private static final int LINE_SHIFT = 3;
  private static final int RECENT_LINES = 1024;
  private static final int MEDIAN_PROBES = 31;

  private Scatter() {}

  /**
   * Returns the share of entries that share no cache line of x with the entries shortly before
   * them, and lie more than {@code reach} columns from their stretch's middle.
   */
  public static double share(Sample sample, long reach) {
    if (sample.matrix().cols() <= reach) {
      return 0;
    }
    int[] recentLine = new int[RECENT_LINES];
    long scattered = 0;
    for (Entries stretch : sample.stretches()) {
      Arrays.fill(recentLine, -1);
      int middle = medianColumn(stretch);
      for (int k = 0; k < stretch.size; k++) {
        int line = stretch.column[k] >> LINE_SHIFT;
        int slot = line & (RECENT_LINES - 1);
        boolean follows =
            recentLine[slot] == line || recentLine[(line - 1) & (RECENT_LINES - 1)] == line - 1;
        scattered += !follows && Math.abs(stretch.column[k] - middle) > reach ? 1 : 0;
        recentLine[slot] = line;
      }
    }
    return sample.share(scattered);
  }

  private static int medianColumn(Entries stretch) {
    int[] some = new int[Math.min(stretch.size, MEDIAN_PROBES)];
    Arrays.setAll(some, i -> stretch.column[(int) ((long) i * stretch.size / some.length)]);
    Arrays.sort(some);
    return some.length == 0 ? 0 : some[some.length / 2];
  }
}
