package org.sparsetune.internal.precond.multigrid;

import static org.sparsetune.internal.precond.multigrid.MultigridTuning.TUNING;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;

/**
 * What a sample of a square matrix's rows shows.
 *
 * @param skew the median share by which a row differs from its column; convection makes it large
 * @param coupling the share of the diagonal that nine rows in ten do not reach with their entries
 *     of the other sign; it is about 1 for diffusion, and small for a short time step
 * @param blockSize how many consecutive unknowns seem to form a node
 */
public record RowSample(double skew, double coupling, int blockSize) {
  /** Rows that differ from their columns by this share have convection. */
  private static final double CONVECTIVE = 0.1;

  // By how many times its diagonal entry a row of diffusion outweighs that entry, in the mean.
  private static final double MAX_EXCESS = 0.45;
  private static final double MAX_EXCESS_WITH_CONVECTION = 1;

  /** A row whose sum is further below zero, as a share of its terms, is a source. */
  private static final double ROUNDING = 1e-12;

  private static final int SAMPLES = 255;
  private static final int MIN_SAMPLES = 31;
  private static final int ROWS_PER_SAMPLE = 64;
  private static final int MAX_BLOCK_SIZE = 6;

  /** Only so many entries of a row are looked at. */
  private static final int MAX_ENTRIES = 1000;

  public static RowSample of(Csr matrix) {
    CsrView a = matrix.view();
    int[] rows = rowsOf(matrix);
    int blockSize = MAX_BLOCK_SIZE;
    while (blockSize > 1 && !(matrix.rows() % blockSize == 0 && hasNodes(a, rows, blockSize))) {
      blockSize--;
    }
    return new RowSample(
        quantile(rows, row -> skew(a, row), 0.5),
        quantile(rows, row -> coupling(a, row), 0.9),
        blockSize);
  }

  /**
   * Returns evenly spread rows. They are few enough to cost little beside a small matrix's solve.
   */
  public static int[] rowsOf(Csr matrix) {
    int count =
        Math.min(matrix.rows(), Math.clamp(matrix.rows() / ROWS_PER_SAMPLE, MIN_SAMPLES, SAMPLES));
    int[] rows = new int[count];
    for (int i = 0; i < count; i++) {
      rows[i] = (int) ((2L * i + 1) * matrix.rows() / (2L * count));
    }
    return rows;
  }

  public boolean isConvective() {
    return skew > CONVECTIVE;
  }

  /** Returns whether the sampled matrix looks like plain diffusion, which multigrid solves best. */
  public boolean isDiffusive(Csr matrix) {
    CsrView a = matrix.view();
    int[] rows = rowsOf(matrix);
    double excess = 0;
    int sources = 0;
    for (int row : rows) {
      double diagonal = a.entry(row, row);
      double size = 0;
      double sum = 0;
      for (long k = a.rowStart(row); k < a.rowStart(row + 1) && diagonal != 0; k++) {
        size += Math.abs(a.value(k) / diagonal);
        sum += a.value(k) / diagonal;
      }
      excess += Math.max(0, size - 2);
      sources += sum < -ROUNDING * size ? 1 : 0;
    }
    return excess <= (isConvective() ? MAX_EXCESS_WITH_CONVECTION : MAX_EXCESS) * rows.length
        && sources <= rows.length / 10;
  }

  private static double quantile(int[] rows, IntToDoubleFunction measure, double share) {
    double[] measures = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      measures[i] = measure.applyAsDouble(rows[i]);
    }
    Arrays.sort(measures);
    return rows.length == 0 ? 0 : measures[(int) (share * rows.length)];
  }

  private static long end(CsrView a, int row) {
    return a.rowStart(row) + Math.min(a.rowLength(row), MAX_ENTRIES);
  }

  /** Measures how unsymmetric a row is, where the tests of symmetry only say whether. */
  private static double skew(CsrView a, int row) {
    double gaps = 0;
    double sizes = 0;
    for (long k = a.rowStart(row); k < end(a, row); k++) {
      if (a.column(k) != row) {
        double mirror = a.entry(/* row= */ a.column(k), /* column= */ row);
        gaps += Math.abs(a.value(k) - mirror);
        sizes += Math.abs(a.value(k)) + Math.abs(mirror);
      }
    }
    return sizes == 0 ? 0 : gaps / sizes;
  }

  private static double coupling(CsrView a, int row) {
    double diagonal = a.entry(row, row);
    double sum = 0;
    for (long k = a.rowStart(row); k < end(a, row); k++) {
      sum += Math.max(0, -a.value(k) / diagonal);
    }
    return sum;
  }

  private static int entriesOfNode(CsrView a, int first, int blockSize) {
    int entries = 0;
    for (int row = first; row < first + blockSize; row++) {
      entries += Math.min(a.rowLength(row), MAX_ENTRIES);
    }
    return entries;
  }

  /** Returns how many nodes the rows of one node touch. */
  private static int countNodes(CsrView a, int first, int blockSize) {
    int[] nodes = new int[entriesOfNode(a, first, blockSize)];
    int count = 0;
    for (int row = first; row < first + blockSize; row++) {
      for (long k = a.rowStart(row), end = end(a, row); k < end; k++) {
        int node = a.column(k) / blockSize;
        if (count == 0 || nodes[count - 1] != node) {
          nodes[count++] = node;
        }
      }
    }
    Arrays.sort(nodes, 0, count);
    int distinct = 0;
    for (int k = 0; k < count; k++) {
      distinct += k == 0 || nodes[k] != nodes[k - 1] ? 1 : 0;
    }
    return distinct;
  }

  /** Returns whether the blocks of this size that the rows' nodes touch are about full. */
  private static boolean hasNodes(CsrView a, int[] rows, int blockSize) {
    long entries = 0;
    long blocks = 0;
    for (int sample : rows) {
      int first = sample / blockSize * blockSize;
      entries += entriesOfNode(a, first, blockSize);
      blocks += countNodes(a, first, blockSize);
      if (entries < TUNING.fullBlocks() / 2 * blocks * blockSize * blockSize
          && blocks > MAX_ENTRIES) {
        return false;
      }
    }
    return blocks > rows.length && entries >= TUNING.fullBlocks() * blocks * blockSize * blockSize;
  }
}
