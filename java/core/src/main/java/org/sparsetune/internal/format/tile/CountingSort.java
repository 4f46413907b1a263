package org.sparsetune.internal.format.tile;

import java.util.Arrays;

/** A stable sort by length that keeps its buffers from call to call. */
public final class CountingSort {
  /** Lengths from here up count as equal. */
  public static final int LONGEST = 1024;

  private final int[] next = new int[LONGEST + 1];
  private int[] order = new int[64];

  /** Replaces each count by the sum of those before it, and returns the sum of all. */
  public static int countsToStarts(int[] counts) {
    int start = 0;
    for (int i = 0; i < counts.length; i++) {
      int count = counts[i];
      counts[i] = start;
      start += count;
    }
    return start;
  }

  /** Returns the positions below {@code count}, longest first. The next call overwrites them. */
  public int[] descending(int[] lengths, int count) {
    if (order.length < count) {
      order = new int[2 * count];
    }
    int longest = countLengths(lengths, count);
    for (int length = longest, start = 0; length >= 0; length--) {
      int equal = next[length];
      next[length] = start;
      start += equal;
    }
    place(lengths, count);
    Arrays.fill(next, 0, longest + 1, 0);
    return order;
  }

  private int countLengths(int[] lengths, int count) {
    int longest = 0;
    for (int i = 0; i < count; i++) {
      int length = Math.min(lengths[i], LONGEST);
      next[length]++;
      longest = Math.max(longest, length);
    }
    return longest;
  }

  private void place(int[] lengths, int count) {
    for (int i = 0; i < count; i++) {
      order[next[Math.min(lengths[i], LONGEST)]++] = i;
    }
  }
}
