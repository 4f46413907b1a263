package org.sparsetune.internal.format.twophase;

import java.util.stream.LongStream;
import org.sparsetune.internal.format.tile.CountingSort;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.WorkBuffer;
import org.sparsetune.internal.matrix.Csr;

/** The most used columns, packed hottest first at one place in the work buffer. */
final class HotColumns {
  private static final int SAMPLE_STRIDE = 8;
  private static final int SAMPLE_RUN = 256;

  /** Columns this many times above the mean are hot. */
  private static final int HEAT = 4;

  /** A bit for each column, small enough to stay cached while every entry is looked up. */
  private final long[] isHot;

  private final int[] hotBefore;
  private final int[] position;

  HotColumns(Csr matrix, Target target, WorkBuffer work) {
    int most = (int) (target.caches().l2Bytes() / 2 / Double.BYTES);
    int[] columns = hottest(matrix, most);
    int first = work.reserve(columns.length);
    isHot = new long[Math.ceilDiv(matrix.cols(), Long.SIZE)];
    for (int column : columns) {
      isHot[column / Long.SIZE] |= 1L << column;
    }
    hotBefore = new int[isHot.length];
    for (int column : columns) {
      hotBefore[column / Long.SIZE]++;
    }
    CountingSort.countsToStarts(hotBefore);
    position = new int[columns.length];
    for (int rank = 0; rank < columns.length; rank++) {
      position[ordinal(columns[rank])] = first + rank;
    }
    work.fillWith(task -> PackLists.anywhere(columns, first, task));
  }

  private static int[] hottest(Csr matrix, int most) {
    char[] uses = new char[matrix.cols()];
    int[] run = new int[SAMPLE_RUN];
    long sampled = 0;
    for (long k = 0; k < matrix.nonzeros(); k += SAMPLE_RUN * SAMPLE_STRIDE) {
      int count = (int) Math.min(SAMPLE_RUN, matrix.nonzeros() - k);
      matrix.view().readColumns(k, run, 0, count);
      countUses(run, count, uses);
      sampled += count;
    }
    // The constant keeps columns out that the sample met often by chance.
    long least = 4 + HEAT * sampled / Math.max(1, uses.length);
    LongStream.Builder byHeat = LongStream.builder();
    for (int column = 0; column < uses.length; column++) {
      if (uses[column] >= least) {
        byHeat.add((long) (Character.MAX_VALUE - uses[column]) << Integer.SIZE | column);
      }
    }
    return byHeat.build().sorted().limit(most).mapToInt(key -> (int) key).toArray();
  }

  private static void countUses(int[] columns, int count, char[] uses) {
    for (int i = 0; i < count; i++) {
      uses[columns[i]] = (char) Math.min(Character.MAX_VALUE, uses[columns[i]] + 1);
    }
  }

  private int ordinal(int column) {
    return hotBefore[column >> 6] + Long.bitCount(isHot[column >> 6] & ((1L << column) - 1));
  }

  /** Returns a column's place in the work buffer, or -1 if it is not hot. */
  int position(int column) {
    return ((isHot[column >> 6] >> column) & 1) == 0 ? -1 : position[ordinal(column)];
  }
}
