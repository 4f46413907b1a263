package org.sparsetune.internal.format.slices;

import java.util.Arrays;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Ties;
import org.sparsetune.internal.format.tile.Tile;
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

  private char[] table = {};
  private long[] vectors = {};
  private int[] sources = {};
  private final long[] step = new long[Tile.HEIGHT];
  private int[] codes = new int[64];
  private int size;

  /** Returns whether the stream has few enough distinct steps. */
  boolean build(int[] stream, int steps, TaskBuilder task) {
    ValueReader values = task.values();
    int most = Math.min(MAX_VECTORS, steps / MIN_GAIN);
    if (most == 0) {
      return false;
    }
    if (codes.length < steps) {
      codes = new int[2 * steps];
    }
    int slots = Integer.highestOneBit(4 * most);
    if (vectors.length < most * Tile.HEIGHT) {
      table = new char[4 * most];
      vectors = new long[most * Tile.HEIGHT];
      sources = new int[vectors.length];
    }
    Arrays.fill(table, 0, slots, (char) 0);
    size = 0;
    for (int s = 0; s < steps; s++) {
      readStep(stream, s, values);
      if (!codeStep(stream, s, slots, most)) {
        return false;
      }
    }
    if (task.ties().areNoted()) {
      tie(stream, steps, task.ties(), values.base());
    }
    return true;
  }

  private void readStep(int[] stream, int s, ValueReader values) {
    for (int lane = 0; lane < Tile.HEIGHT; lane++) {
      step[lane] = Double.doubleToRawLongBits(values.at(stream[s * Tile.HEIGHT + lane]));
    }
  }

  /** Gives the step that was read its code, or returns false if the dictionary is full. */
  private boolean codeStep(int[] stream, int s, int slots, int most) {
    long hash = 0;
    for (int lane = 0; lane < Tile.HEIGHT; lane++) {
      hash = Long.rotateLeft(hash, 7) ^ step[lane];
    }
    int slot = (int) (((hash ^ (hash >>> 29)) * 0x9E3779B97F4A7C15L) >>> 40) & (slots - 1);
    while (table[slot] != 0 && !holdsStep(table[slot] - 1)) {
      slot = (slot + 1) & (slots - 1);
    }
    if (table[slot] == 0) {
      if (size == most) {
        return false;
      }
      System.arraycopy(step, 0, vectors, size * Tile.HEIGHT, Tile.HEIGHT);
      System.arraycopy(stream, s * Tile.HEIGHT, sources, size * Tile.HEIGHT, Tile.HEIGHT);
      table[slot] = (char) ++size;
    }
    codes[s] = (table[slot] - 1) * Tile.HEIGHT;
    return true;
  }

  /** Ties each entry to the one whose value the dictionary holds for it. */
  private void tie(int[] stream, int steps, Ties ties, long base) {
    for (int s = 0; s < steps; s++) {
      for (int lane = 0; lane < Tile.HEIGHT; lane++) {
        ties.add(base + stream[s * Tile.HEIGHT + lane], base + sources[codes[s] + lane]);
      }
    }
  }

  private boolean holdsStep(int vector) {
    long differing = 0;
    for (int lane = 0; lane < Tile.HEIGHT; lane++) {
      differing |= vectors[vector * Tile.HEIGHT + lane] ^ step[lane];
    }
    return differing == 0;
  }

  /** Returns the sources of the distinct steps. */
  int[] sources() {
    return Arrays.copyOf(sources, size * Tile.HEIGHT);
  }

  /** Returns each step's offset in {@link #sources()}. */
  int[] codes() {
    return codes;
  }
}
