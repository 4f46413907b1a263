package org.sparsetune.internal.precond.sweep;

import static org.sparsetune.internal.precond.sweep.SweepTuning.TUNING;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Partition;

/**
 * Cuts a matrix's rows into blocks, and colours them so that no entry joins two blocks of one
 * colour (Iwashita, Nakashima and Takahashi, "Algebraic block multi-color ordering", 2012). Threads
 * can then sweep such blocks at once. The cuts follow from the matrix alone, and so do the bits.
 *
 * @param first each block's first row, which starts a slice, and then the row count
 * @param colour each block's colour; the last block has colour 0
 */
@SuppressWarnings("ArrayRecordComponent")
record ColouredBlocks(int[] first, int[] colour) {

  /** Blocks come in fours: two colours, for an even number of threads. */
  private static final int GROUP = 4;

  static ColouredBlocks single(int rows) {
    return new ColouredBlocks(new int[] {0, rows}, new int[1]);
  }

  /** Takes whether blocks of one colour must not even share a column. */
  static ColouredBlocks of(CompressedRows matrix, Reach reach, boolean ownColumns) {
    int rows = matrix.rows();
    long groups =
        Math.min(matrix.nonzeros() / TUNING.minBlockEntries(), rows / SweepOrder.HEIGHT) / GROUP;
    if (groups == 0) {
      return single(rows);
    }
    long thick = Math.max(1, rows / ((reach.typical() + 1L) * GROUP * TUNING.thickness()));
    int count = GROUP * (int) Math.min(TUNING.maxBlocks() / GROUP, Math.min(groups, thick));
    int[] first =
        Partition.cut(
            rows,
            matrix::rowStart,
            count,
            block -> matrix.nonzeros() / count * block,
            SweepOrder.HEIGHT);
    int[] colour = colours(first, reach, ownColumns);
    // Blocks that must all take turns would only change the order.
    return Arrays.stream(colour).distinct().count() == count
        ? single(rows)
        : new ColouredBlocks(first, colour);
  }

  private static int[] colours(int[] first, Reach reach, boolean ownColumns) {
    int count = first.length - 1;
    int[] lowest = new int[count];
    int[] highest = new int[count];
    Arrays.setAll(lowest, block -> reach.lowest(first[block], first[block + 1]));
    Arrays.setAll(highest, block -> reach.highest(first[block], first[block + 1]));
    int[] colour = new int[count];
    for (int block = count - 1; block >= 0; block--) {
      long taken = 0;
      for (int later = block + 1; later < count; later++) {
        boolean joined =
            highest[block] >= (ownColumns ? lowest : first)[later]
                || lowest[later] < first[block + 1];
        taken |= joined ? 1L << colour[later] : 0;
      }
      colour[block] = Long.numberOfTrailingZeros(~taken);
    }
    return colour;
  }

  /** Returns the blocks in the order in which they are swept. */
  List<Integer> byFallingColour() {
    return IntStream.range(0, colour.length)
        .boxed()
        .sorted(Comparator.comparingInt(block -> -colour[block]))
        .toList();
  }
}
