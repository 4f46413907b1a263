package org.sparsetune.internal.backend;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Tile;

/**
 * Regroups a tile of diagonals. Four slices with the same diagonals, and the same codes if there is
 * a dictionary, then share the loads of those. It leaves the order of summation alone.
 */
final class Stencils {
  private static final int HEIGHT = Layout.HEIGHT;
  private static final int GROUP = Layout.STENCILS.rowsPerSlice();

  /** A slice's step count and row. */
  private static final int HEADER = 2;

  private final Tile tile;
  private final int[] index;
  private final boolean coded;
  private final int[] start;

  private Stencils(Tile tile) {
    this.tile = tile;
    index = tile.index();
    coded = tile.codes() > 0;
    start = new int[tile.count()];
    for (int slice = 1; slice < start.length; slice++) {
      start[slice] = start[slice - 1] + HEADER + steps(slice - 1);
    }
  }

  /** Returns tiles that together do what the given one does. */
  static Stream<Tile> group(Tile tile) {
    return tile.layout() == Layout.DIAGONALS ? new Stencils(tile).split() : Stream.of(tile);
  }

  private int steps(int slice) {
    return index[start[slice]];
  }

  private int row(int slice) {
    return index[start[slice] + 1];
  }

  private int firstStep(int slice) {
    return start[slice] - HEADER * slice;
  }

  /** Returns a step's diagonal and code as one number. */
  private long signature(int slice, int step) {
    long code = coded ? index[tile.codes() + firstStep(slice) + step] : 0;
    return (code << Integer.SIZE) + index[start[slice] + HEADER + step] - row(slice);
  }

  private boolean areAlike(int a, int b) {
    boolean alike = steps(a) == steps(b);
    for (int step = 0; alike && step < steps(a); step++) {
      alike = signature(a, step) == signature(b, step);
    }
    return alike;
  }

  private Stream<Tile> split() {
    int count = start.length;
    // Each slot holds a group that is filling. A slice that finds a stranger there stays single.
    int slots = Integer.highestOneBit(4 * count);
    int[] members = new int[slots * GROUP];
    byte[] size = new byte[slots];
    boolean[] isGrouped = new boolean[count];
    int[] grouped = new int[count];
    int taken = 0;
    for (int slice = 0; slice < count; slice++) {
      long hash = 0;
      for (int step = 0; step < steps(slice); step++) {
        hash = 31 * hash + signature(slice, step);
      }
      int slot = (int) ((hash * 0x9E3779B97F4A7C15L) >>> 40) & (slots - 1);
      if (size[slot] == 0 || areAlike(slice, members[slot * GROUP])) {
        members[slot * GROUP + size[slot]++] = slice;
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
      return Stream.of(tile);
    }
    int[] singles = IntStream.range(0, count).filter(slice -> !isGrouped[slice]).toArray();
    return Stream.of(
            rewrite(Layout.STENCILS, grouped, taken),
            rewrite(Layout.DIAGONALS, singles, singles.length))
        .filter(part -> part.count() > 0);
  }

  private Tile rewrite(Layout layout, int[] slices, int count) {
    int group = layout.rowsPerSlice();
    int steps = 0;
    for (int i = 0; i < count; i += group) {
      steps += steps(slices[i]);
    }
    int codes = count / group + count + steps;
    int[] to = new int[codes + (coded ? steps : 0)];
    double[] values = coded ? tile.values() : new double[steps * group * HEIGHT];
    for (int i = 0, at = 0, step = 0; i < count; i += group) {
      int first = slices[i];
      int length = steps(first);
      to[at++] = length;
      for (int g = 0; g < group; g++) {
        to[at++] = row(slices[i + g]);
        for (int s = 0, from = firstStep(slices[i + g]); s < length && !coded; s++) {
          int place = ((step + s) * group + g) * HEIGHT;
          System.arraycopy(tile.values(), (from + s) * HEIGHT, values, place, HEIGHT);
        }
      }
      System.arraycopy(index, start[first] + HEADER, to, at, length);
      if (coded) {
        System.arraycopy(index, tile.codes() + firstStep(first), to, codes + step, length);
      }
      at += length;
      step += length;
    }
    return tile.withStreams(layout, count / group, coded ? codes : 0, to, values);
  }
}
