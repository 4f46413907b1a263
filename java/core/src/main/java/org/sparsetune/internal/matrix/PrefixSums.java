package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.sparsetune.internal.runtime.Workers;

/**
 * Replaces each long of a list by the sum of it and all before it. That turns the lengths of rows
 * into their ends. The threads first add up a stretch each, and so learn where each stretch starts.
 */
public final class PrefixSums {
  private static final int PIECE = 1 << 12;

  /** Two passes pay only with this many threads, each of which has some pieces. */
  private static final int MIN_STRETCHES = 3;

  private static final int MIN_STRETCH_PIECES = 4;

  private PrefixSums() {}

  /** Returns the sum of all. */
  public static long accumulate(MemorySegment numbers, int threads) {
    long length = numbers.byteSize() / Long.BYTES;
    int stretches = Math.clamp(length / PIECE / MIN_STRETCH_PIECES, 1, Workers.members(threads));
    if (stretches < MIN_STRETCHES) {
      return add(numbers, 0, true);
    }
    MemorySegment[] parts = new MemorySegment[stretches];
    long step = Math.ceilDiv(length, stretches);
    Arrays.setAll(
        parts,
        s ->
            numbers.asSlice(s * step * Long.BYTES, Math.min(step, length - s * step) * Long.BYTES));
    long[] starts = new long[stretches + 1];
    Workers.run((s, _) -> starts[s + 1] = add(parts[s], 0, false), 0, stretches, stretches);
    long total = scan(starts, starts.length, 0);
    Workers.run((s, _) -> add(parts[s], starts[s], true), 0, stretches, stretches);
    return total;
  }

  /** Adds the numbers to a sum, and returns it. */
  private static long add(MemorySegment numbers, long sum, boolean stores) {
    long length = numbers.byteSize() / Long.BYTES;
    long[] piece = new long[(int) Math.min(PIECE, length)];
    for (long at = 0; at < length; at += PIECE) {
      int count = (int) Math.min(PIECE, length - at);
      MemorySegment.copy(numbers, JAVA_LONG, at * Long.BYTES, piece, 0, count);
      sum = scan(piece, count, sum);
      if (stores) {
        MemorySegment.copy(piece, 0, numbers, JAVA_LONG, at * Long.BYTES, count);
      }
    }
    return sum;
  }

  private static long scan(long[] piece, int count, long sum) {
    for (int i = 0; i < count; i++) {
      sum += piece[i];
      piece[i] = sum;
    }
    return sum;
  }
}
