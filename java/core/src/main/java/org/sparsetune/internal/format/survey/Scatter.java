package org.sparsetune.internal.format.survey;

import java.util.Arrays;
import org.sparsetune.internal.format.tile.Entries;

/**
 * How much of x a matrix reads at random. It finds the entries that share no cache line of x with
 * those shortly before them, and how far each lies from its stretch's middle.
 */
final class Scatter {
  private static final int LINE_SHIFT = 3;
  private static final int RECENT_LINES = 1024;
  private static final int MEDIAN_PROBES = 31;

  private final int[] distances;
  private int count;

  Scatter(Sample sample) {
    distances = new int[sample.entries() + 1];
    int[] recentLine = new int[RECENT_LINES];
    for (Entries stretch : sample.stretches()) {
      Arrays.fill(recentLine, -1);
      add(stretch, medianColumn(stretch), recentLine);
    }
  }

  private void add(Entries stretch, int middle, int[] recentLine) {
    int found = count;
    for (int k = 0; k < stretch.size; k++) {
      int line = stretch.column[k] >> LINE_SHIFT;
      int same = recentLine[line & (RECENT_LINES - 1)] - line;
      int previous = recentLine[(line - 1) & (RECENT_LINES - 1)] - (line - 1);
      distances[found] = Math.abs(stretch.column[k] - middle);
      found += ((same | -same) & (previous | -previous)) >>> 31;
      recentLine[line & (RECENT_LINES - 1)] = line;
    }
    count = found;
  }

  /** Returns how many of those entries lie more than {@code reach} columns away. */
  int countBeyond(int reach) {
    int beyond = 0;
    for (int i = 0; i < count; i++) {
      beyond += (reach - distances[i]) >>> 31;
    }
    return beyond;
  }

  private static int medianColumn(Entries stretch) {
    int[] some = new int[Math.min(stretch.size, MEDIAN_PROBES)];
    for (int i = 0; i < some.length; i++) {
      some[i] = stretch.column[(int) ((long) i * stretch.size / some.length)];
    }
    Arrays.sort(some);
    return some.length == 0 ? 0 : some[some.length / 2];
  }
}
