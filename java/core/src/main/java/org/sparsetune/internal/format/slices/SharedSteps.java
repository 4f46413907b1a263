package org.sparsetune.internal.format.slices;

import java.util.Arrays;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.Streams;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.Tile;

/**
 * Lines up the entries of eight consecutive rows by diagonal or by column, and prices the result.
 */
final class SharedSteps {
  private static final int NONE = Integer.MAX_VALUE;

  private static final int ALL_LANES = (1 << Tile.HEIGHT) - 1;

  private final int slope;
  private final int[] next = new int[Tile.HEIGHT];
  private final int[] end = new int[Tile.HEIGHT];
  private final int[] head = new int[Tile.HEIGHT];
  private int[] key = new int[64];

  /** For each step, a bit for each lane that has an entry. */
  private int[] lanes = new int[64];

  private int steps;
  private int columnLimit;

  /** Steps with fewer entries than this are left to the gathers. */
  private int leastLanes;

  /**
   * Creates the search for one layout.
   *
   * @param slope how far the column moves from one lane to the next
   */
  SharedSteps(int slope) {
    this.slope = slope;
  }

  /**
   * Lines up the rows from {@code r}, and returns the cost of the best way to store them so.
   *
   * @param columns one past the last column that a step may read
   */
  double price(Entries panel, int r, int columns, Target target) {
    columnLimit = columns;
    merge(panel, r);
    double step = Costs.sharedStep(target, slope > 0);
    double all = price(1, step, target);
    int breakEven = (int) Math.ceil(step);
    double full = price(breakEven, step, target);
    leastLanes = all <= full ? 1 : breakEven;
    return Math.min(all, full);
  }

  private double price(int least, double step, Target target) {
    int kept = 0;
    int keptEntries = 0;
    int leftEntries = 0;
    int leftLanes = 0;
    for (int s = 0; s < steps; s++) {
      if (keeps(s, least)) {
        kept++;
        keptEntries += Integer.bitCount(lanes[s]);
      } else {
        leftEntries += Integer.bitCount(lanes[s]);
        leftLanes |= lanes[s];
      }
    }
    boolean tooEmpty = keptEntries < Costs.leastFill(target) * kept * Tile.HEIGHT;
    return kept == 0 || tooEmpty || (target.ordered() && leftEntries > 0)
        ? Double.POSITIVE_INFINITY
        : (kept + 1) * step + leftEntries + Integer.bitCount(leftLanes) * Costs.ADDED_ROW;
  }

  /** Lines up the rows from {@code r}, and counts the entries of steps that are under half full. */
  int loneEntries(Entries panel, int r) {
    merge(panel, r);
    int lone = 0;
    for (int s = 0; s < steps; s++) {
      lone += Integer.bitCount(lanes[s]) < Tile.HEIGHT / 2 ? Integer.bitCount(lanes[s]) : 0;
    }
    return lone;
  }

  private boolean keeps(int s, int least) {
    return Integer.bitCount(lanes[s]) >= least
        && key[s] >= 0
        && key[s] < columnLimit - slope * (Tile.HEIGHT - 1);
  }

  /** Returns whether each row is the one before, moved by the slope, as in most of a grid. */
  private boolean areAlike(Entries panel, int r) {
    int length = panel.length(r);
    int unlike = 0;
    for (int lane = 1; lane < Tile.HEIGHT; lane++) {
      unlike |= panel.length(r + lane) - length;
    }
    int[] column = panel.column;
    for (int k = panel.start[r], end = panel.start[r + Tile.HEIGHT - 1];
        k != end && unlike == 0;
        k++) {
      unlike = column[k + length] - column[k] - slope;
    }
    return unlike == 0;
  }

  private void merge(Entries panel, int r) {
    int entries = panel.start[r + Tile.HEIGHT] - panel.start[r];
    if (key.length < entries) {
      key = new int[2 * entries];
      lanes = new int[2 * entries];
    }
    if (areAlike(panel, r)) {
      steps = panel.length(r);
      System.arraycopy(panel.column, panel.start[r], key, 0, steps);
      Arrays.fill(lanes, 0, steps, ALL_LANES);
      return;
    }
    int[] column = panel.column;
    int least = NONE;
    for (int lane = 0; lane < Tile.HEIGHT; lane++) {
      next[lane] = panel.start[r + lane];
      end[lane] = panel.start[r + lane + 1];
      head[lane] = next[lane] < end[lane] ? column[next[lane]] - slope * lane : NONE;
      least = Math.min(least, head[lane]);
    }
    for (steps = 0; least != NONE; steps++) {
      int present = 0;
      int following = NONE;
      for (int lane = 0; lane < Tile.HEIGHT; lane++) {
        if (head[lane] == least) {
          present |= 1 << lane;
          head[lane] = ++next[lane] < end[lane] ? column[next[lane]] - slope * lane : NONE;
        }
        following = Math.min(following, head[lane]);
      }
      key[steps] = least;
      lanes[steps] = present;
      least = following;
    }
  }

  /** Writes the rows last priced as one slice, and their other entries to {@code remainder}. */
  void write(Entries panel, int r, SliceWriter writer, Entries remainder) {
    int kept = 0;
    int keptEntries = 0;
    for (int s = 0; s < steps; s++) {
      if (keeps(s, leastLanes)) {
        kept++;
        keptEntries += Integer.bitCount(lanes[s]);
      } else {
        lanes[s] = ~lanes[s]; // a negative set marks the step as left out
      }
    }
    int first = writer.begin(kept, keptEntries);
    Streams streams = writer.streams;
    streams.addIndex(panel.row[r]);
    for (int s = 0; s < steps; s++) {
      if (lanes[s] > 0) {
        streams.addIndex(key[s]);
      }
    }
    int[] sources = streams.sources;
    if (keptEntries == steps * Tile.HEIGHT) {
      for (int s = 0, from = panel.start[r]; s != steps; s++) {
        for (int lane = 0; lane < Tile.HEIGHT; lane++) {
          sources[first + s * Tile.HEIGHT + lane] = panel.source[from + lane * steps + s];
        }
      }
      return;
    }
    remainder.reserve(panel.start[r + Tile.HEIGHT] - panel.start[r] - keptEntries);
    for (int lane = 0; lane < Tile.HEIGHT; lane++) {
      int k = panel.start[r + lane];
      for (int s = 0, at = first + lane; s < steps; s++) {
        if (lanes[s] > 0) {
          if (((lanes[s] >> lane) & 1) != 0) {
            sources[at] = panel.source[k++];
          }
          at += Tile.HEIGHT;
        } else if (((~lanes[s] >> lane) & 1) != 0) {
          remainder.add(panel.column[k], panel.source[k++]);
        }
      }
      remainder.endRowIfAny(panel.row[r + lane]);
    }
  }
}
