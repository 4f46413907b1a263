package org.sparsetune.internal.auto;

import java.util.concurrent.atomic.DoubleAdder;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowVisitor;

/**
 * Tests symmetry up to rounding in one pass, where looking up each entry's mirror image takes ten
 * times as long. Each entry is scaled as if the diagonal were ones, and gets a random weight whose
 * sign is the opposite of its mirror image's. The sum of a symmetric matrix then cancels.
 */
final class SymmetryProbe {
  /** Rounding in an assembly makes a symmetric matrix unsymmetric by less than this share. */
  static final double ROUNDING = 1e-12;

  private static final long ODD = 0x9E3779B97F4A7C15L;

  private SymmetryProbe() {}

  static boolean holds(Csr matrix, double[] diagonal, int threads) {
    short[] exponents = new short[diagonal.length];
    Passes passes = new Passes(threads);
    passes.each(
        exponents.length,
        i -> exponents[i] = (short) (diagonal[i] == 0 ? 0 : -Math.getExponent(diagonal[i]) / 2));
    double[] gaps = new double[diagonal.length];
    DoubleAdder squares = new DoubleAdder();
    Partition.of(matrix, threads)
        .run(
            () -> new Weigher(exponents, gaps),
            (from, to, _, weigher) -> {
              weigher.squares = 0;
              weigher.visitRows(matrix, from, to);
              squares.add(weigher.squares);
            });
    return Math.abs(passes.sum(gaps)) <= ROUNDING * Math.sqrt(squares.sum());
  }

  /** Sums each row's weighted entries. */
  private static final class Weigher extends RowVisitor {
    /** The exponent of each row's scale. Small entries keep the table in the cache. */
    private final short[] exponents;

    private final double[] gaps;
    double squares;

    Weigher(short[] exponents, double[] gaps) {
      this.exponents = exponents;
      this.gaps = gaps;
    }

    @Override
    public void visit(int i) {
      int row = panel.first + i;
      int[] columns = panel.columns;
      double[] values = panel.values;
      long own = (long) Double.MAX_EXPONENT + exponents[row];
      double sum = 0;
      double size = 0;
      for (int k = panel.start[i], end = panel.start[i + 1]; k < end; k++) {
        int column = columns[k];
        double scaled = values[k] * Double.longBitsToDouble((own + exponents[column]) << 52);
        long pair = ((long) row + column) * ODD ^ (long) row * column;
        int side = ((column - row) >> 31) - ((row - column) >> 31);
        sum += side * (int) ((pair * ODD) >> 40) * 0x1p-23 * scaled;
        size += scaled * scaled;
      }
      gaps[row] = sum;
      squares += size;
    }
  }
}
