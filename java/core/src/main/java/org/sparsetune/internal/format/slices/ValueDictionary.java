package org.sparsetune.internal.format.slices;

import java.util.Arrays;
import org.sparsetune.internal.format.tile.Streams;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Ties;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.format.tile.ValueCode;
import org.sparsetune.internal.format.tile.ValueReader;

/**
 * Finds the distinct steps in a value stream. Whole vectors are coded, not single values, so that a
 * kernel decodes a step with one load on any CPU. A pattern matrix, a constant stencil and their
 * padding all come down to a few vectors.
 */
final class ValueDictionary {
  private static final int MAX_VECTORS = 1024;

  /** A dictionary must shrink the stream by this factor to be worth a load a step. */
  private static final int MIN_GAIN = 2;

  private static final int HEIGHT = Tile.HEIGHT;

  /** The bits of the set in which the first lanes are counted. */
  private static final int SEEN_BITS = 14;

  private static final int BATCH_STEPS = 64;

  private final TaskBuilder task;
  private final ValueReader values;

  /** The values of the steps that are being coded. */
  private long[] batch = {};

  private long[] seen = {};
  private char[] table = {};
  private long[] vectors = {};
  private int[] sources = {};

  /** For each vector, the one that came after it the last time. */
  private int[] follower = {};

  private int[] codes = {};
  private int size;

  ValueDictionary(TaskBuilder task) {
    this.task = task;
    values = task.values();
  }

  /** Returns whether the values may be shared, and have few enough distinct steps. */
  boolean build(Streams streams) {
    int steps = streams.slots / HEIGHT;
    int most = Math.min(MAX_VECTORS, steps / MIN_GAIN);
    if (most == 0
        || !task.mayShareValues()
        || (!task.target().fewValues() && firstLanesExceed(streams.sources, steps, most))) {
      return false;
    }
    codes = codes.length < steps ? new int[steps + steps / 2] : codes;
    if (follower.length < most) {
      table = new char[4 * most];
      vectors = new long[most * HEIGHT];
      sources = new int[vectors.length];
      follower = new int[most];
      batch = new long[BATCH_STEPS * HEIGHT];
    }
    if (!codeSteps(streams.sources, steps, most)) {
      return false;
    }
    if (task.ties().areNoted()) {
      tie(streams.sources, steps, task.ties(), values.base());
    }
    return true;
  }

  /** Most streams have too many distinct values in one lane alone, which is quick to see. */
  private boolean firstLanesExceed(int[] stream, int steps, int most) {
    seen = seen.length == 0 ? new long[(1 << SEEN_BITS) / Long.SIZE] : seen;
    Arrays.fill(seen, 0);
    int distinct = 0;
    for (int s = 0; s < steps && distinct <= most; s++) {
      int bit = (int) (spread(values.bits(stream[s * HEIGHT])) >>> (Long.SIZE - SEEN_BITS));
      distinct += (int) (~seen[bit >> 6] >>> bit) & 1;
      seen[bit >> 6] |= 1L << bit;
    }
    return distinct > most;
  }

  private static long spread(long bits) {
    return (bits ^ (bits >>> Integer.SIZE)) * 0x9E3779B97F4A7C15L;
  }

  /** Steps come in the same order again and again, so a guess spares most of them the table. */
  private boolean codeSteps(int[] stream, int steps, int most) {
    int slots = Integer.highestOneBit(4 * most);
    Arrays.fill(table, 0, slots, (char) 0);
    size = 0;
    for (int s = 0, last = 0; s < steps; s++) {
      if (s % BATCH_STEPS == 0) {
        values.readBits(stream, s * HEIGHT, Math.min(BATCH_STEPS, steps - s) * HEIGHT, batch);
      }
      if (size == 0 || !holds(follower[last], s)) {
        int found = lookUp(stream, s, slots, most);
        if (found < 0) {
          return false;
        }
        follower[last] = found;
      }
      last = follower[last];
      codes[s] = last * HEIGHT;
    }
    return true;
  }

  private boolean holds(int vector, int s) {
    int at = s % BATCH_STEPS * HEIGHT;
    return Arrays.equals(vectors, vector * HEIGHT, (vector + 1) * HEIGHT, batch, at, at + HEIGHT);
  }

  /** Returns a step's vector, which it adds if it is new, or -1 if the dictionary is full. */
  private int lookUp(int[] stream, int s, int slots, int most) {
    int at = s % BATCH_STEPS * HEIGHT;
    long hash = 0;
    for (int lane = 0; lane < HEIGHT; lane++) {
      hash = Long.rotateLeft(hash, 7) + batch[at + lane];
    }
    int slot = (int) (spread(hash) >>> (Long.numberOfLeadingZeros(slots) + 1));
    for (; table[slot] != 0; slot = (slot + 1) & (slots - 1)) {
      if (holds(table[slot] - 1, s)) {
        return table[slot] - 1;
      }
    }
    if (size == most) {
      return -1;
    }
    System.arraycopy(batch, at, vectors, size * HEIGHT, HEIGHT);
    System.arraycopy(stream, s * HEIGHT, sources, size * HEIGHT, HEIGHT);
    follower[size] = size;
    table[slot] = (char) (size + 1);
    return size++;
  }

  /** Ties each entry to the one whose value the dictionary holds for it. */
  private void tie(int[] stream, int steps, Ties ties, long base) {
    for (int s = 0; s < steps; s++) {
      for (int lane = 0; lane < HEIGHT; lane++) {
        ties.add(base + stream[s * HEIGHT + lane], base + sources[codes[s] + lane]);
      }
    }
  }

  /** Gives some streams the distinct steps in place of their own. */
  void replaceValues(Streams streams) {
    streams.slots = 0;
    streams.reserve(0, size * HEIGHT);
    streams.slots = size * HEIGHT;
    System.arraycopy(sources, 0, streams.sources, 0, streams.slots);
    streams.valueCode = ValueCode.DICTIONARY;
  }

  /** Returns each step's offset among the distinct ones. */
  int[] codes() {
    return codes;
  }
}
