package org.sparsetune.internal.precond.multigrid;

import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.precond.sweep.Scales;

/**
 * The coarsest level's factors L⁻¹ and U, with partial pivoting. Each row of L⁻¹ is the vector
 * whose energy its pivot is, and so tells whether that is rounding. Such a pivot becomes 1, which
 * grounds a singular matrix at that unknown and keeps the cycle definite.
 */
final class DenseSolve {
  /** Rows are swapped only for a pivot so many times larger, which a definite matrix seldom has. */
  private static final double WORTH_A_SWAP = 100;

  private final double[][] rows;

  /** The place whose equation each row of the factors came from. */
  private final int[] source;

  private final double[] given;
  private final double[] work;

  DenseSolve(CompressedRows matrix, Scales scales, Cancellation cancellation) {
    int size = matrix.rows();
    rows = new double[size][size];
    source = new int[size];
    given = new double[size];
    work = new double[size];
    RowPanel a = new RowPanel();
    a.readAll(matrix, 0, size);
    a.relabel(scales.order().places.newIndices());
    for (int row = 0; row < size; row++) {
      int i = scales.order().places.newOf(row);
      source[i] = i;
      for (int k = a.start[row]; k < a.start[row + 1]; k++) {
        rows[i][a.columns[k]] = scales.rows()[i] * a.values[k] * scales.columns()[a.columns[k]];
      }
    }
    for (int k = 0; k < size; k++) {
      int best = largestBelow(k);
      double[] vector = combination(k, scales.order().places.oldIndices());
      if (Math.abs(rows[k][k]) >= Math.abs(rows[best][k]) / WORTH_A_SWAP) {
        rows[k][k] = cancellation.isHeld(vector, rows[k][k]) ? rows[k][k] : 1;
      } else if (cancellation.isHeld(vector, Math.abs(rows[best][k]))) {
        swap(k, best);
      } else {
        rows[k][k] = 1;
      }
      for (int i = k + 1; i < size; i++) {
        eliminate(rows[i], k);
      }
    }
  }

  private int largestBelow(int k) {
    int best = k;
    for (int i = k + 1; i < rows.length; i++) {
      best = Math.abs(rows[i][k]) > Math.abs(rows[best][k]) ? i : best;
    }
    return best;
  }

  /** Returns row k of L⁻¹, by the matrix's rows. */
  private double[] combination(int k, int[] rowAt) {
    double[] vector = new double[rows.length];
    for (int j = 0; j < k; j++) {
      vector[rowAt[source[j]]] = rows[k][j];
    }
    vector[rowAt[source[k]]] = 1;
    return vector;
  }

  private void swap(int k, int other) {
    double[] row = rows[k];
    rows[k] = rows[other];
    rows[other] = row;
    int place = source[k];
    source[k] = source[other];
    source[other] = place;
  }

  private void eliminate(double[] row, int k) {
    double[] pivotRow = rows[k];
    double factor = -row[k] / pivotRow[k];
    if (factor != 0) {
      for (int j = 0; j < row.length; j++) {
        row[j] += factor * pivotRow[j];
      }
      row[k] = factor;
    }
  }

  void solve(DenseVector b, DenseVector x) {
    for (int lane = 0; lane < b.width(); lane++) {
      solve(b, x, lane);
    }
  }

  private void solve(DenseVector b, DenseVector x, int lane) {
    for (int i = 0; i < rows.length; i++) {
      given[i] = b.get(source[i] * b.width() + lane);
      work[i] = given[i] + Passes.dot(rows[i], given, 0, i);
    }
    for (int i = rows.length - 1; i >= 0; i--) {
      work[i] = (work[i] - Passes.dot(rows[i], work, i + 1, rows.length)) / rows[i][i];
      x.set(i * x.width() + lane, work[i]);
    }
  }
}
