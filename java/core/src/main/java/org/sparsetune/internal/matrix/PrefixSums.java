package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.runtime.Workers;

/**
 * Replaces each number of a list by the sum of it and all before it. That turns the lengths of rows
 * into their ends. The threads first add up a stretch each, and so learn where each stretch starts.
 */
public abstract class PrefixSums {
  private static final int PIECE = 1 << 12;

  /** Two passes pay only with this many threads, each of which has some pieces. */
  private static final int MIN_STRETCHES = 3;

  private static final int MIN_STRETCH_PIECES = 4;

  private PrefixSums() {}

  /** Takes ints, whose sum must be one too, and returns that sum. */
  public static int accumulate(int[] numbers, int threads) {
    return Math.toIntExact(
        new PrefixSums() {
          @Override
          long add(long from, int count, long sum, boolean stores, long[] piece) {
            for (int i = (int) from, end = i + count; i < end; i++) {
              sum += numbers[i];
              if (stores) {
                numbers[i] = (int) sum;
              }
            }
            return sum;
          }
        }.run(numbers.length, threads));
  }

  /** Takes longs, and returns their sum. */
  public static long accumulate(MemorySegment numbers, int threads) {
    return new PrefixSums() {
      @Override
      long add(long from, int count, long sum, boolean stores, long[] piece) {
        MemorySegment.copy(numbers, JAVA_LONG, from * Long.BYTES, piece, 0, count);
        long end = scan(piece, count, sum);
        if (stores) {
          MemorySegment.copy(piece, 0, numbers, JAVA_LONG, from * Long.BYTES, count);
        }
        return end;
      }
    }.run(numbers.byteSize() / Long.BYTES, threads);
  }

  private static long scan(long[] piece, int count, long sum) {
    for (int i = 0; i < count; i++) {
      sum += piece[i];
      piece[i] = sum;
    }
    return sum;
  }

  /** Adds some numbers to a sum and returns it, with a buffer that can hold them. */
  abstract long add(long from, int count, long sum, boolean stores, long[] piece);

  final long run(long length, int threads) {
    int stretches = Math.clamp(length / PIECE / MIN_STRETCH_PIECES, 1, Workers.members(threads));
    if (stretches < MIN_STRETCHES) {
      return addAll(0, length, 0, true);
    }
    long step = Math.ceilDiv(length, stretches);
    long[] starts = new long[stretches + 1];
    Workers.run(
        (s, _) -> starts[s + 1] = addAll(s * step, Math.min(length, (s + 1) * step), 0, false),
        0,
        stretches,
        stretches);
    long total = scan(starts, starts.length, 0);
    Workers.run(
        (s, _) -> addAll(s * step, Math.min(length, (s + 1) * step), starts[s], true),
        0,
        stretches,
        stretches);
    return total;
  }

  private long addAll(long from, long to, long sum, boolean stores) {
    long[] piece = new long[(int) Math.min(PIECE, to - from)];
    for (long at = from; at < to; at += PIECE) {
      sum = add(at, (int) Math.min(PIECE, to - at), sum, stores, piece);
    }
    return sum;
  }
}
