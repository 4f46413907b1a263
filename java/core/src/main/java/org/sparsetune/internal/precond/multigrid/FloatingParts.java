package org.sparsetune.internal.precond.multigrid;

import org.sparsetune.internal.algebra.Transpose;
import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.precond.sweep.Scales;

/**
 * The parts of a matrix with one unknown a node that nothing holds, and whose constants v it
 * therefore takes to zero. With Π = I - v vᵀ on the scaled finest level, they turn a cycle M into
 *
 * <pre>
 *   Π M Π + v vᵀ
 * </pre>
 *
 * <p>Rounding leaves a little of each residual along v, which no x can remove. A cycle that grounds
 * the part would gather all of that at one unknown. This one leaves it spread over the rows.
 */
final class FloatingParts {
  /** The places of each part, as the columns of a row. */
  private final RowPanel parts = new RowPanel();

  /** The entry of v at each of those. */
  private final double[] constant;

  private final Passes passes;

  /** Takes each row's part, counted from 1, or 0 for a row that is held. */
  FloatingParts(int[] partOfRow, int count, Scales scales, int threads) {
    passes = new Passes(threads);
    int[] part = new int[partOfRow.length];
    passes.forEach(
        part.length,
        (from, to) -> {
          for (int at = from; at < to; at++) {
            part[at] = partOfRow[scales.order().places.oldOf(at)];
          }
        });
    try (CompressedRows byPlace = Weights.plain(part, count, threads);
        Csr byPart = Transpose.of(byPlace, threads)) {
      parts.readColumns(byPart, 0, count);
    }
    constant = parts.values;
    for (int i = 0; i < count; i++) {
      normalise(parts.start[i], parts.start[i + 1], scales.columns());
    }
  }

  private void normalise(int first, int end, double[] scale) {
    double least = Double.POSITIVE_INFINITY;
    for (int k = first; k < end; k++) {
      least = Math.min(least, scale[parts.columns[k]]);
    }
    for (int k = first; k < end; k++) {
      constant[k] = least / scale[parts.columns[k]];
    }
    double factor = 1 / Math.sqrt(Passes.dot(constant, constant, first, end));
    Vectors.combine(0, constant, factor, constant, first, end);
  }

  /** Returns vᵀ b for each part and lane, and sets b = Π b. */
  double[] remove(DenseVector b) {
    double[] shares = new double[parts.rows * b.width()];
    exchange(b, shares);
    return shares;
  }

  /** Gives a vector these shares of each v, and puts its own in their place. */
  void exchange(DenseVector vector, double[] shares) {
    for (int i = 0; i < shares.length; i++) {
      int lane = i % vector.width();
      int first = parts.start[i / vector.width()];
      int size = parts.start[i / vector.width() + 1] - first;
      double own = passes.run(size, (from, to) -> dot(vector, lane, first + from, first + to));
      double change = shares[i] - own;
      passes.forEach(size, (from, to) -> add(change, vector, lane, first + from, first + to));
      shares[i] = own;
    }
  }

  private double dot(DenseVector vector, int lane, int from, int to) {
    double sum = 0;
    for (int k = from; k < to; k++) {
      sum += constant[k] * vector.get(parts.columns[k] * vector.width() + lane);
    }
    return sum;
  }

  private void add(double factor, DenseVector vector, int lane, int from, int to) {
    for (int k = from; k < to; k++) {
      int at = parts.columns[k] * vector.width() + lane;
      vector.set(at, vector.get(at) + factor * constant[k]);
    }
  }
}
