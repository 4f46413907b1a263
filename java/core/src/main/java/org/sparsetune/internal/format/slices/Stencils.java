package org.sparsetune.internal.format.slices;

import java.util.List;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.format.tile.ValueCode;

/**
 * Regroups a tile of diagonals. Four slices with the same diagonals, and the same codes if there is
 * a dictionary, then share the loads of those. It leaves the order of summation alone.
 */
final class Stencils {
  private static final int HEIGHT = Tile.HEIGHT;
  private static final int GROUP = SliceLayout.STENCILS.rowsPerSlice();

  /** A slice's step count and row. */
  private static final int HEADER = 2;

  private final Tile tile;
  private final int[] index;
  private final boolean coded;
  private final int[] start;

  private Stencils(Tile tile) {
    this.tile = tile;
    index = tile.index();
    coded = tile.valueCode() == ValueCode.DICTIONARY;
    start = new int[tile.count()];
    for (int slice = 1; slice < start.length; slice++) {
      start[slice] = start[slice - 1] + HEADER + steps(slice - 1);
    }
  }

  /** Returns tiles that together do what the given one does. */
  static List<Tile> group(Tile tile) {
    return new Stencils(tile).split();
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

  private List<Tile> split() {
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
      return List.of(tile);
    }
    int[] singles = new int[count - taken];
    for (int slice = 0, i = 0; slice < count; slice++) {
      if (!isGrouped[slice]) {
        singles[i++] = slice;
      }
    }
    Tile stencils = rewrite(SliceLayout.STENCILS, grouped, taken, tile.entries());
    return singles.length == 0
        ? List.of(stencils)
        : List.of(stencils, rewrite(SliceLayout.DIAGONALS, singles, singles.length, 0));
  }

  private Tile rewrite(SliceLayout layout, int[] slices, int count, int entries) {
    int group = layout.rowsPerSlice();
    int steps = 0;
    for (int i = 0; i < count; i += group) {
      steps += steps(slices[i]);
    }
    int codes = count / group + count + steps;
    int[] to = new int[codes + (coded ? steps : 0)];
    int[] sources = coded ? tile.sources() : new int[steps * group * HEIGHT];
    for (int i = 0, at = 0, step = 0; i < count; i += group) {
      int first = slices[i];
      int length = steps(first);
      to[at++] = length;
      for (int g = 0; g < group; g++) {
        to[at++] = row(slices[i + g]);
        for (int s = 0, from = firstStep(slices[i + g]); s < length && !coded; s++) {
          int place = ((step + s) * group + g) * HEIGHT;
          System.arraycopy(tile.sources(), (from + s) * HEIGHT, sources, place, HEIGHT);
        }
      }
      System.arraycopy(index, start[first] + HEADER, to, at, length);
      if (coded) {
        System.arraycopy(index, tile.codes() + firstStep(first), to, codes + step, length);
      }
      at += length;
      step += length;
    }
    return tile.rewritten(
        layout, tile.valueCode(), count / group, coded ? codes : 0, to, sources, entries);
  }
}
