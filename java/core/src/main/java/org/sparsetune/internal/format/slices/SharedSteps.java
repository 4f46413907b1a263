package org.sparsetune.internal.format.slices;

import java.util.Arrays;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.Tile;

/**
 * Lines up the entries of eight consecutive rows by diagonal or by column, and prices the result. A
 * hash table finds each entry's step, so only the steps that are written need sorting.
 */
final class SharedSteps {
  private static final int HEIGHT = Tile.HEIGHT;

  /** Longer rows are not lined up, which bounds the table. */
  private static final int MAX_ENTRIES = 1 << 19;

  /** 2^32 over the golden ratio, which spreads evenly spaced keys evenly. */
  private static final int SPREAD = 0x9E3779B9;

  private final int slope;

  // A step is a slot of the table, and a free slot has the key 0.
  /** For each step, the column of its first lane plus {@link #HEIGHT}. */
  private int[] key = {};

  /** For each step, a bit for each lane that has an entry; later, where its values start. */
  private int[] lanes = {};

  /** The slots in use, in the order in which they were met. */
  private int[] used = {};

  private int steps;
  private int[] stepOfEntry = {};
  private long[] kept = {};

  // For each number of lanes, how many steps have so many, and which lanes those are. Steps that
  // would read outside x count as having none.
  private final int[] stepsWith = new int[HEIGHT + 1];
  private final int[] lanesWith = new int[HEIGHT + 1];

  /** Whether each row is the one before, moved by the slope, so that nothing was looked up. */
  private boolean isRegular;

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
    int entries = lineUp(panel, r);
    double step = Costs.sharedStep(target, slope > 0);
    if (isRegular) {
      return entries == 0 ? Double.POSITIVE_INFINITY : (panel.length(r) + 1) * step;
    }
    double all = price(1, entries, step, target);
    int breakEven = (int) Math.ceil(step);
    double full = price(breakEven, entries, step, target);
    leastLanes = all <= full ? 1 : breakEven;
    return Math.min(all, full);
  }

  private double price(int least, int entries, double step, Target target) {
    int keptSteps = 0;
    int leftLanes = 0;
    for (int count = 0; count <= HEIGHT; count++) {
      keptSteps += count >= least ? stepsWith[count] : 0;
      leftLanes |= count >= least ? 0 : lanesWith[count];
    }
    int keptEntries = entriesFrom(least);
    boolean tooEmpty = keptEntries < Costs.leastFill(target) * keptSteps * HEIGHT;
    return keptSteps == 0 || tooEmpty || (target.ordered() && keptEntries < entries)
        ? Double.POSITIVE_INFINITY
        : (keptSteps + 1) * step
            + (entries - keptEntries)
            + Integer.bitCount(leftLanes) * Costs.ADDED_ROW;
  }

  private int entriesFrom(int least) {
    int entries = 0;
    for (int count = least; count <= HEIGHT; count++) {
      entries += count * stepsWith[count];
    }
    return entries;
  }

  /** Lines up the rows from {@code r}, and counts the entries of steps that are under half full. */
  int loneEntries(Entries panel, int r) {
    columnLimit = Integer.MAX_VALUE;
    int entries = lineUp(panel, r);
    return isRegular ? 0 : entries - entriesFrom(HEIGHT / 2);
  }

  /**
   * Returns whether two of the rows from {@code r} have as much in common as a slice needs in order
   * to pay. It is a hint, and much quicker than a price.
   */
  boolean looksAlike(Entries panel, int r) {
    int[] column = panel.column;
    int i = panel.start[r + 2];
    int j = panel.start[r + 3];
    int shorter = Math.min(panel.length(r + 2), panel.length(r + 3));
    int wanted = Math.max(Math.min(3, shorter), shorter / 4);
    for (int iEnd = j, jEnd = panel.start[r + 4]; wanted > 0 && i < iEnd && j < jEnd; ) {
      int gap = column[j] - column[i] - slope;
      wanted -= ~(gap | -gap) >>> 31;
      i += ~gap >>> 31;
      j += ~-gap >>> 31;
    }
    return wanted == 0;
  }

  /** Finds and counts the steps, and returns the number of entries. */
  private int lineUp(Entries panel, int r) {
    int entries = panel.start[r + HEIGHT] - panel.start[r];
    isRegular = panel.repeats(r, HEIGHT, slope);
    if (!isRegular) {
      int slots = clear(Math.min(entries, MAX_ENTRIES));
      for (int lane = 0; lane < HEIGHT && entries <= MAX_ENTRIES; lane++) {
        addLane(panel, r, lane, slots);
      }
      countSteps();
    }
    return entries;
  }

  /** Returns the size of a table for so many entries. */
  private int clear(int entries) {
    for (int i = 0; i < steps; i++) {
      key[used[i]] = 0;
      lanes[used[i]] = 0;
    }
    steps = 0;
    int slots = Integer.highestOneBit(entries + 1) * (entries < 1024 ? 8 : 4);
    if (key.length < slots) {
      key = new int[slots];
      lanes = new int[slots];
    }
    if (used.length <= entries) {
      used = new int[entries + entries / 2 + 1];
      stepOfEntry = new int[used.length];
      kept = new long[used.length];
    }
    return slots;
  }

  /** Branches only on a collision, since no processor could predict whether a step is new. */
  private void addLane(Entries panel, int r, int lane, int slots) {
    int shift = Integer.numberOfLeadingZeros(slots) + 1;
    int first = panel.start[r];
    int count = steps;
    for (int k = panel.start[r + lane], end = panel.start[r + lane + 1]; k < end; k++) {
      int wanted = panel.column[k] - slope * lane + HEIGHT;
      int slot = (wanted * SPREAD) >>> shift;
      while (Math.min(key[slot], key[slot] ^ wanted) != 0) {
        slot = (slot + 1) & (slots - 1);
      }
      used[count] = slot;
      count += (key[slot] - 1) >>> 31;
      key[slot] = wanted;
      lanes[slot] |= 1 << lane;
      stepOfEntry[k - first] = slot;
    }
    steps = count;
  }

  private void countSteps() {
    for (int count = 0; count <= HEIGHT; count++) {
      stepsWith[count] = 0;
      lanesWith[count] = 0;
    }
    for (int i = 0; i < steps; i++) {
      int count = usableLanes(used[i]);
      stepsWith[count]++;
      lanesWith[count] |= lanes[used[i]];
    }
  }

  private int usableLanes(int step) {
    int column = key[step] - HEIGHT;
    return column >= 0 && column < columnLimit - slope * (HEIGHT - 1)
        ? Integer.bitCount(lanes[step])
        : 0;
  }

  /** Writes the rows last priced as one slice, and their other entries to {@code remainder}. */
  void write(Entries panel, int r, SliceWriter writer, Entries remainder) {
    if (isRegular) {
      writeRegular(panel, r, writer);
      return;
    }
    int count = sortKeptSteps();
    int keptEntries = entriesFrom(leastLanes);
    int first = writer.begin(panel.row[r], count, keptEntries);
    for (int i = 0; i < count; i++) {
      writer.streams.addIndex(key[(int) kept[i]] - HEIGHT);
      lanes[(int) kept[i]] = first + i * HEIGHT;
    }
    remainder.reserve(panel.start[r + HEIGHT] - panel.start[r] - keptEntries);
    for (int lane = 0; lane < HEIGHT; lane++) {
      writeLane(panel, r, lane, writer.streams.sources, remainder);
    }
  }

  /** Lists the steps to keep by ascending column, each below its key. The others get no place. */
  private int sortKeptSteps() {
    int count = 0;
    for (int i = 0; i < steps; i++) {
      int step = used[i];
      kept[count] = (long) key[step] << Integer.SIZE | step;
      count += (leastLanes - 1 - usableLanes(step)) >>> 31;
      lanes[step] = -1;
    }
    Arrays.sort(kept, 0, count);
    return count;
  }

  private void writeLane(Entries panel, int r, int lane, int[] sources, Entries remainder) {
    int first = panel.start[r];
    for (int k = panel.start[r + lane], end = panel.start[r + lane + 1]; k < end; k++) {
      int at = lanes[stepOfEntry[k - first]];
      if (at >= 0) {
        sources[at + lane] = panel.source[k];
      } else {
        remainder.add(panel.column[k], panel.source[k]);
      }
    }
    remainder.endRowIfAny(panel.row[r + lane]);
  }

  private static void writeRegular(Entries panel, int r, SliceWriter writer) {
    int length = panel.length(r);
    int from = panel.start[r];
    int first = writer.begin(panel.row[r], length, length * HEIGHT);
    int[] sources = writer.streams.sources;
    for (int s = 0; s < length; s++) {
      writer.streams.addIndex(panel.column[from + s]);
      for (int lane = 0; lane < HEIGHT; lane++) {
        sources[first + s * HEIGHT + lane] = panel.source[from + lane * length + s];
      }
    }
  }
}
