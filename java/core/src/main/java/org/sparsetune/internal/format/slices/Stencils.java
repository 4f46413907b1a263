package org.sparsetune.internal.format.slices;

/**
 * Groups slices of diagonals. Four with the same diagonals, and the same codes if there is a
 * dictionary, then share the loads of those. It leaves the order of summation alone.
 */
final class Stencils {
  private static final int GROUP = SliceLayout.STENCILS.rowsPerSlice();

  private final SliceWriter writer;

  Stencils(SliceWriter writer) {
    this.writer = writer;
  }

  /** Returns how many of the listed slices are now in groups: none, unless enough are. */
  int moveGroupsToFront(int[] slices, int count) {
    // Each slot holds a group that is filling. A slice that finds a stranger there stays single.
    int slots = Integer.highestOneBit(2 * count);
    int[] members = new int[slots * GROUP];
    byte[] size = new byte[slots];
    boolean[] isGrouped = new boolean[count];
    int[] grouped = new int[count];
    int taken = 0;
    for (int i = 0; i < count; i++) {
      int slot = hash(slices[i]) & (slots - 1);
      if (size[slot] == 0 || areAlike(slices[i], members[slot * GROUP])) {
        members[slot * GROUP + size[slot]++] = slices[i];
      }
      if (size[slot] == GROUP) {
        size[slot] = 0;
        for (int g = 0; g < GROUP; g++) {
          grouped[taken] = members[slot * GROUP + g];
          isGrouped[grouped[taken++]] = true;
        }
      }
    }
    if (taken <= count / 4) {
      return 0;
    }
    for (int i = 0, next = taken; i < count; i++) {
      if (!isGrouped[slices[i]]) {
        grouped[next++] = slices[i];
      }
    }
    System.arraycopy(grouped, 0, slices, 0, count);
    return taken;
  }

  private int hash(int slice) {
    long hash = 0;
    for (int step = 0; step < writer.steps(slice); step++) {
      hash = 31 * hash + writer.signature(slice, step);
    }
    return (int) ((hash * 0x9E3779B97F4A7C15L) >>> 40);
  }

  private boolean areAlike(int a, int b) {
    boolean alike = writer.steps(a) == writer.steps(b);
    for (int step = 0; alike && step < writer.steps(a); step++) {
      alike = writer.signature(a, step) == writer.signature(b, step);
    }
    return alike;
  }
}
