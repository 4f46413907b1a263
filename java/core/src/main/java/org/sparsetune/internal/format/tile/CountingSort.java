package org.sparsetune.internal.format.tile;

import java.util.Arrays;

/** A stable sort by length that keeps its buffers from call to call. */
public final class CountingSort {
  /** Lengths from here up count as equal. */
  public static final int LONGEST = 1024;

  private int[] next = {};
  private int[] order = {};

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
      order = new int[count + count / 2];
    }
    int longest = Math.min(longest(lengths, count), LONGEST);
    next = next.length <= longest ? new int[2 * longest + 1] : next;
    countLengths(lengths, count);
    for (int length = longest, start = 0; length >= 0; length--) {
      int equal = next[length];
      next[length] = start;
      start += equal;
    }
    place(lengths, count);
    Arrays.fill(next, 0, longest + 1, 0);
    return order;
  }

  private static int longest(int[] lengths, int count) {
    int longest = 0;
    for (int i = 0; i < count; i++) {
      longest = Math.max(longest, lengths[i]);
    }
    return longest;
  }

  private void countLengths(int[] lengths, int count) {
    for (int i = 0; i < count; i++) {
      next[Math.min(lengths[i], LONGEST)]++;
    }
  }

  private void place(int[] lengths, int count) {
    for (int i = 0; i < count; i++) {
      order[next[Math.min(lengths[i], LONGEST)]++] = i;
    }
  }
}
