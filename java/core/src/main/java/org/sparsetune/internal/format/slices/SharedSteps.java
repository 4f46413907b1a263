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
  private int[] table = {};

  // Steps count from 1, so that 0 marks a free slot of the table, and its key is 0.
  private int steps;

  /** For each step, the column of its first lane plus {@link #HEIGHT}. */
  private int[] key = {0};

  /** For each step, a bit for each lane that has an entry. */
  private int[] lanes = {};

  private int[] stepOfEntry = {};
  private int[] kept = {};
  private int[] place = {};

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
    return lineUp(panel, r) - entriesFrom(HEIGHT / 2);
  }

  /** Finds and counts the steps, and returns the number of entries. */
  private int lineUp(Entries panel, int r) {
    int entries = panel.start[r + HEIGHT] - panel.start[r];
    Arrays.fill(stepsWith, 0);
    Arrays.fill(lanesWith, 0);
    isRegular = panel.repeats(r, HEIGHT, slope);
    if (isRegular) {
      stepsWith[HEIGHT] = panel.length(r);
    } else if (entries <= MAX_ENTRIES) {
      int slots = clear(entries);
      for (int lane = 0; lane < HEIGHT; lane++) {
        addLane(panel, r, lane, slots);
      }
      countSteps();
    }
    return entries;
  }

  private int clear(int entries) {
    int slots = Integer.highestOneBit(entries + 1) * (entries < 1024 ? 16 : 4);
    table = table.length < slots ? new int[slots] : table;
    if (lanes.length <= entries) {
      key = new int[entries + entries / 2 + 1];
      lanes = new int[key.length];
      stepOfEntry = new int[key.length];
      kept = new int[key.length];
      place = new int[key.length];
    }
    Arrays.fill(table, 0, slots, 0);
    Arrays.fill(lanes, 0, entries + 1, 0);
    steps = 0;
    return slots;
  }

  /** Branches only on a collision, since no processor could predict whether a step is new. */
  private void addLane(Entries panel, int r, int lane, int slots) {
    int shift = Integer.numberOfLeadingZeros(slots) + 1;
    int first = panel.start[r];
    int last = steps;
    for (int k = panel.start[r + lane], end = panel.start[r + lane + 1]; k < end; k++) {
      int wanted = panel.column[k] - slope * lane + HEIGHT;
      int slot = (wanted * SPREAD) >>> shift;
      while ((long) key[table[slot]] * (key[table[slot]] - wanted) != 0) {
        slot = (slot + 1) & (slots - 1);
      }
      int isNew = (table[slot] - 1) >>> 31;
      last += isNew;
      int step = table[slot] + (last & -isNew);
      table[slot] = step;
      key[step] = wanted;
      lanes[step] |= 1 << lane;
      stepOfEntry[k - first] = step;
    }
    steps = last;
  }

  private void countSteps() {
    for (int step = 1; step <= steps; step++) {
      int count = usableLanes(step);
      stepsWith[count]++;
      lanesWith[count] |= lanes[step];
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
    int first = writer.begin(count, keptEntries);
    writer.streams.addIndex(panel.row[r]);
    for (int i = 0; i < count; i++) {
      writer.streams.addIndex(key[kept[i]] - HEIGHT);
      place[kept[i]] = first + i * HEIGHT;
    }
    remainder.reserve(panel.start[r + HEIGHT] - panel.start[r] - keptEntries);
    for (int lane = 0; lane < HEIGHT; lane++) {
      writeLane(panel, r, lane, writer.streams.sources, remainder);
    }
  }

  /** Lists the steps to keep by ascending column, and gives the others no place. */
  private int sortKeptSteps() {
    int count = 0;
    for (int step = 1; step <= steps; step++) {
      place[step] = -1;
      kept[count] = step;
      count += (leastLanes - 1 - usableLanes(step)) >>> 31;
    }
    // Each lane's new steps ascend, so they are merged into those before them from the back.
    int[] run = table;
    for (int start = 0, end; start < count; start = end) {
      end = start + 1;
      while (end < count && key[kept[end]] > key[kept[end - 1]]) {
        end++;
      }
      System.arraycopy(kept, start, run, 0, end - start);
      for (int i = start - 1, j = end - start - 1; j >= 0; ) {
        kept[i + j + 1] = i >= 0 && key[kept[i]] > key[run[j]] ? kept[i--] : run[j--];
      }
    }
    return count;
  }

  private void writeLane(Entries panel, int r, int lane, int[] sources, Entries remainder) {
    int first = panel.start[r];
    for (int k = panel.start[r + lane], end = panel.start[r + lane + 1]; k < end; k++) {
      int at = place[stepOfEntry[k - first]];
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
    int first = writer.begin(length, length * HEIGHT);
    writer.streams.addIndex(panel.row[r]);
    int[] sources = writer.streams.sources;
    for (int s = 0; s < length; s++) {
      writer.streams.addIndex(panel.column[from + s]);
      for (int lane = 0; lane < HEIGHT; lane++) {
        sources[first + s * HEIGHT + lane] = panel.source[from + lane * length + s];
      }
    }
  }
}
