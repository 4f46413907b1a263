package org.sparsetune.internal.precond.multigrid;

import static org.sparsetune.internal.precond.multigrid.MultigridTuning.TUNING;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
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
  private static final int SAMPLES = 255;
  private static final int MAX_BLOCK_SIZE = 6;

  /** Only so many entries of a row are looked at. */
  private static final int MAX_ENTRIES = 1000;

  public static RowSample of(Csr matrix) {
    CsrView a = matrix.view();
    int count = Math.min(SAMPLES, matrix.rows());
    int[] rows =
        IntStream.range(0, count)
            .map(i -> (int) ((2L * i + 1) * matrix.rows() / (2L * count)))
            .toArray();
    int blockSize = MAX_BLOCK_SIZE;
    while (blockSize > 1 && !(matrix.rows() % blockSize == 0 && hasNodes(a, rows, blockSize))) {
      blockSize--;
    }
    return new RowSample(
        quantile(rows, row -> skew(a, row), 0.5),
        quantile(rows, row -> coupling(a, row), 0.9),
        blockSize);
  }

  public boolean isConvective() {
    return skew > TUNING.convective();
  }

  private static double quantile(int[] rows, IntToDoubleFunction measure, double share) {
    return Arrays.stream(rows)
        .mapToDouble(measure)
        .sorted()
        .skip((long) (share * rows.length))
        .findFirst()
        .orElse(0);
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

  /** Returns whether the blocks of this size that the rows' nodes touch are about full. */
  private static boolean hasNodes(CsrView a, int[] rows, int blockSize) {
    long entries = 0;
    long blocks = 0;
    for (int sample : rows) {
      Set<Integer> nodes = new HashSet<>();
      for (int row = sample / blockSize * blockSize;
          row < (sample / blockSize + 1) * blockSize;
          row++) {
        for (long k = a.rowStart(row); k < end(a, row); k++, entries++) {
          nodes.add(a.column(k) / blockSize);
        }
      }
      blocks += nodes.size();
      if (entries < TUNING.fullBlocks() / 2 * blocks * blockSize * blockSize
          && blocks > MAX_ENTRIES) {
        return false;
      }
    }
    return blocks > rows.length && entries >= TUNING.fullBlocks() * blocks * blockSize * blockSize;
  }
}
