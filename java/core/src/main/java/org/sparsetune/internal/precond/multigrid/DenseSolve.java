package org.sparsetune.internal.precond.multigrid;

import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.precond.sweep.Scales;

/**
 * The coarsest level's LU factors, with partial pivoting. A pivot that vanishes becomes 1, which
 * grounds a singular matrix at that unknown and keeps the cycle definite.
 */
final class DenseSolve {
  /** The scaled diagonal is ones, so a larger pivot is never taken for rounding. */
  private static final double MAX_NOISE = 1e-4;

  /** Rows are swapped only for a pivot so many times larger, which a definite matrix seldom has. */
  private static final double WORTH_A_SWAP = 100;

  private final double[][] rows;

  /** The place whose equation each row of the factors came from. */
  private final int[] source;

  private final double[] work;

  /** By place, the size of the diagonal entry when its turn came, or 0 if it had vanished. */
  private final double[] holds;

  /** Takes the size below which each row's pivot is rounding, before it is scaled. */
  DenseSolve(CompressedRows matrix, Scales scales, IntToDoubleFunction noise) {
    int size = matrix.rows();
    int[] place = scales.order().places.newIndices();
    rows = new double[size][size];
    source = IntStream.range(0, size).toArray();
    work = new double[size];
    holds = new double[size];
    RowCells a = new RowCells(matrix);
    for (int row = 0; row < size; row++) {
      int i = place[row];
      for (long k = a.rowStart(row); k < a.rowStart(row + 1); k++) {
        int j = place[a.column(k)];
        rows[i][j] = scales.rows()[i] * a.value(k) * scales.columns()[j];
      }
    }
    for (int k = 0; k < size; k++) {
      double scale = scales.columns()[k];
      pivot(
          k,
          Math.min(MAX_NOISE, scale * noise.applyAsDouble(scales.order().places.oldOf(k)) * scale));
      eliminate(k);
    }
  }

  private void pivot(int k, double least) {
    int best = k;
    for (int i = k + 1; i < rows.length; i++) {
      best = Math.abs(rows[i][k]) > Math.abs(rows[best][k]) ? i : best;
    }
    holds[k] = Math.abs(rows[k][k]);
    if (Math.abs(rows[best][k]) <= least) {
      rows[k][k] = 1;
      holds[k] = 0;
    } else if (Math.abs(rows[k][k]) < Math.abs(rows[best][k]) / WORTH_A_SWAP) {
      double[] row = rows[k];
      rows[k] = rows[best];
      rows[best] = row;
      int place = source[k];
      source[k] = source[best];
      source[best] = place;
    }
  }

  private void eliminate(int k) {
    double[] upper = rows[k];
    for (int i = k + 1; i < rows.length; i++) {
      double[] row = rows[i];
      double factor = row[k] / upper[k];
      row[k] = factor;
      if (factor != 0) {
        for (int j = k + 1; j < row.length; j++) {
          row[j] -= factor * upper[j];
        }
      }
    }
  }

  /** Returns the least share of its row's mass that a pivot has, which is 0 if one vanished. */
  double leastPivot(Scales scales, double[] mass) {
    double least = 1;
    for (int k = 0; k < rows.length; k++) {
      double scale = scales.columns()[k];
      least =
          Math.min(
              least, Math.abs(holds[k] / (scale * mass[scales.order().places.oldOf(k)] * scale)));
    }
    return least;
  }

  void solve(DenseVector b, DenseVector x) {
    for (int lane = 0; lane < b.width(); lane++) {
      solve(b, x, lane);
    }
  }

  private void solve(DenseVector b, DenseVector x, int lane) {
    for (int i = 0; i < rows.length; i++) {
      work[i] = b.get(source[i] * b.width() + lane) - Passes.dot(rows[i], work, 0, i);
    }
    for (int i = rows.length - 1; i >= 0; i--) {
      work[i] = (work[i] - Passes.dot(rows[i], work, i + 1, rows.length)) / rows[i][i];
      x.set(i * x.width() + lane, work[i]);
    }
  }
}
