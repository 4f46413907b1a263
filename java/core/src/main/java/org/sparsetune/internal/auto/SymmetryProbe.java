package org.sparsetune.internal.auto;

import java.util.concurrent.atomic.DoubleAdder;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;

/**
 * Tests symmetry up to rounding in one pass, where looking up each entry's mirror image takes ten
 * times as long. Each entry is scaled as if the diagonal were ones, and gets a random weight whose
 * sign is the opposite of its mirror image's. The sum of a symmetric matrix then cancels.
 */
final class SymmetryProbe {
  /** Rounding in an assembly makes a symmetric matrix unsymmetric by less than this share. */
  static final double ROUNDING = 1e-12;

  private static final long ODD = 0x9E3779B97F4A7C15L;

  private final CsrCells a;

  /** The exponent of each row's scale. Small entries keep the table in the cache. */
  private final short[] exponents;

  private final DoubleAdder squares = new DoubleAdder();

  private SymmetryProbe(Csr matrix, double[] diagonal) {
    a = new CsrCells(matrix);
    exponents = new short[diagonal.length];
    for (int i = 0; i < exponents.length; i++) {
      exponents[i] = (short) (diagonal[i] == 0 ? 0 : -Math.getExponent(diagonal[i]) / 2);
    }
  }

  static boolean holds(Csr matrix, int threads) {
    SymmetryProbe probe = new SymmetryProbe(matrix, RowValues.diagonal(matrix, threads));
    double gap = new Passes(threads).run(matrix.rows(), probe::sum);
    return Math.abs(gap) <= ROUNDING * Math.sqrt(probe.squares.sum());
  }

  private double sum(int from, int to) {
    double[] sums = new double[2];
    for (int row = from; row < to; row++) {
      addRow(row, sums);
    }
    squares.add(sums[1]);
    return sums[0];
  }

  private void addRow(int row, double[] sums) {
    double sum = 0;
    double size = 0;
    for (long k = a.rowStart(row), end = a.rowEnd(row); k < end; k++) {
      int column = a.column(k);
      long bits = (long) (Double.MAX_EXPONENT + exponents[row] + exponents[column]) << 52;
      double scaled = a.value(k) * Double.longBitsToDouble(bits);
      long pair = ((long) row + column) * ODD ^ (long) row * column;
      sum += Integer.signum(column - row) * ((pair * ODD) >> 40) * 0x1p-23 * scaled;
      size += scaled * scaled;
    }
    sums[0] += sum;
    sums[1] += size;
  }
}
