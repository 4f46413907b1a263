package org.sparsetune.internal.precond.sweep;

import static org.sparsetune.internal.precond.sweep.SweepOrder.HEIGHT;
import static org.sparsetune.internal.precond.sweep.SweepTuning.TUNING;

import java.util.Arrays;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.runtime.Scratch;
import org.sparsetune.internal.runtime.Workers;

/**
 * A square matrix's rows, cut into blocks of about equal work, and the blocks in which each has
 * entries. The cuts follow from the matrix alone, and so do the bits of whatever goes by them.
 */
public final class BlockGraph {
  private static final int SAMPLES = 101;

  /** Finding the neighbours takes time in proportion to the square of the blocks. */
  private static final int MAX_BLOCKS = 1 << 12;

  /** Each block's first row, which starts a slice, and then the row count. */
  private final int[] first;

  private final int[][] neighbours;

  private BlockGraph(CompressedRows matrix, int count, int threads) {
    long share = matrix.nonzeros() / count;
    first = Partition.cut(matrix.rows(), matrix::rowStart, count, block -> share * block, HEIGHT);
    neighbours = new int[count][0];
    if (count > 1) {
      int[] blockOfSlice = new int[Math.ceilDiv(matrix.rows(), HEIGHT)];
      for (int block = 0; block < count; block++) {
        Arrays.fill(
            blockOfSlice, first[block] / HEIGHT, Math.ceilDiv(first[block + 1], HEIGHT), block);
      }
      Scratch<RowPanel> panels = new Scratch<>(threads, RowPanel::new);
      Workers.run(
          (block, member) -> findNeighbours(block, matrix, blockOfSlice, panels.of(member)),
          0,
          count,
          Workers.withinHeap(threads, TUNING.scratchBytes()));
    }
  }

  /** Cuts finely enough for many cores. A block is often thinner than the matrix's band. */
  public static BlockGraph thin(CompressedRows matrix, int threads) {
    long chunks =
        Math.max(matrix.nonzeros() / TUNING.chunkEntries(), matrix.rows() / ChunkSorter.MAX_ROWS);
    long wanted = Math.clamp(chunks + chunks / 8, TUNING.minThinBlocks(), MAX_BLOCKS);
    return new BlockGraph(matrix, Math.clamp(mostBlocks(matrix), 1, (int) wanted), threads);
  }

  /**
   * Cuts blocks of several bandwidths, so that a sweep keeps most of the matrix's own order. Each
   * of so many colours gets an even number of them.
   */
  public static BlockGraph thick(CompressedRows matrix, int colours, int threads) {
    int group = 2 * colours;
    long most = Math.min(mostBlocks(matrix), TUNING.maxBlocks());
    long thick = matrix.rows() / ((bandwidth(matrix) + 1L) * TUNING.thickness());
    int count = group * (int) Math.min(most / group, Math.max(1, thick / group));
    return new BlockGraph(matrix, Math.max(1, count), threads);
  }

  private static long mostBlocks(CompressedRows matrix) {
    return Math.min(matrix.nonzeros() / TUNING.minBlockEntries(), matrix.rows() / HEIGHT);
  }

  /** Returns how far the rows of a median slice reach to one side. */
  static int bandwidth(CompressedRows matrix) {
    RowPanel slice = new RowPanel();
    int[] reach = new int[SAMPLES];
    for (int sample = 0; sample < SAMPLES && matrix.rows() > 0; sample++) {
      int from = (int) ((long) sample * matrix.rows() / SAMPLES);
      slice.readColumns(matrix, from, from + Math.min(HEIGHT, matrix.rows() - from));
      int lowest = from;
      int highest = from;
      for (int k = 0; k < slice.entries(); k++) {
        lowest = Math.min(lowest, slice.columns[k]);
        highest = Math.max(highest, slice.columns[k]);
      }
      reach[sample] = (highest - lowest) / 2;
    }
    Arrays.sort(reach);
    return reach[SAMPLES / 2];
  }

  private void findNeighbours(int block, CompressedRows matrix, int[] blockOfSlice, RowPanel rows) {
    boolean[] isNeighbour = new boolean[neighbours.length];
    isNeighbour[block] = true;
    for (int from = first[block], to; from < first[block + 1]; from = to) {
      to = SweepOrder.chunkEnd(matrix, from, first[block + 1]);
      rows.readColumns(matrix, from, to);
      mark(rows.columns, rows.entries(), blockOfSlice, isNeighbour);
    }
    neighbours[block] = marked(isNeighbour);
  }

  private static void mark(int[] columns, int count, int[] blockOfSlice, boolean[] marks) {
    for (int k = 0; k < count; k++) {
      marks[blockOfSlice[columns[k] >> SweepOrder.HEIGHT_BITS]] = true;
    }
  }

  private static int[] marked(boolean[] marks) {
    int[] list = new int[marks.length];
    int count = 0;
    for (int i = 0; i < marks.length; i++) {
      if (marks[i]) {
        list[count++] = i;
      }
    }
    return Arrays.copyOf(list, count);
  }

  /**
   * Colours the blocks greedily, from the last to the first. Blocks that would mostly take turns
   * become one, since they would only change the order.
   *
   * @param ownColumns whether blocks of one colour must not even have entries in the same block
   */
  public ColouredBlocks coloured(boolean ownColumns) {
    int count = neighbours.length;
    int[] colour = new int[count];
    // For each block, as bits, its own colour and those of the blocks that have entries in it.
    long[] own = new long[count];
    long[] readers = new long[count];
    for (int block = count - 1; block >= 0; block--) {
      long taken = readers[block] | union(ownColumns ? readers : own, neighbours[block]);
      colour[block] = Long.numberOfTrailingZeros(~taken);
      if (colour[block] >= Math.min(Long.SIZE, count - 1)) {
        return ColouredBlocks.single(first[count]);
      }
      own[block] = 1L << colour[block];
      for (int other : neighbours[block]) {
        readers[other] |= own[block];
      }
    }
    return new ColouredBlocks(first, colour);
  }

  private static long union(long[] sets, int[] chosen) {
    long union = 0;
    for (int i : chosen) {
      union |= sets[i];
    }
    return union;
  }
}
