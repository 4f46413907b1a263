package org.sparsetune.internal.precond.multigrid;

import org.sparsetune.internal.algebra.Transpose;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.matrix.TwoPassBuilder;
import org.sparsetune.internal.runtime.Visitor;

/**
 * Makes the transpose of P by blending the modes B with weights w. Over the nodes of each aggregate
 * J they are made orthonormal, as B = Q U. The block of P for node i is then w[i][J] Q[i], and the
 * U's are the coarse modes. Zeros are stored, so that an aggregate's rows have the same columns and
 * a product takes them together.
 */
final class ModeBlender {
  /** A mode of which less than this is left in its squared norm depends on those before it. */
  private static final double DEPENDENT = 1e-12;

  private final Csr weights;
  private final int blockSize;
  private final int count;
  private final double[] entries;
  private final double[] coarse;

  /** The weights of the aggregate in hand, and then their roots. */
  private final RowPanel members = new RowPanel();

  private final RowPanel rows = new RowPanel();

  /** For each mode, its entries in that aggregate, times the roots. */
  private double[][] q;

  private ModeBlender(NearNullVectors fine, NearNullVectors coarse, Csr weights) {
    this.weights = weights;
    this.coarse = coarse.entries();
    blockSize = fine.blockSize();
    count = fine.count();
    entries = fine.entries();
    q = new double[count][0];
  }

  /** Takes the transposed weights, and writes the coarse modes over zeros. */
  static Transfer blend(NearNullVectors fine, NearNullVectors coarse, Csr weights, int threads) {
    int count = fine.count();
    try (TwoPassBuilder builder =
        new TwoPassBuilder(weights.rows() * count, weights.cols() * fine.blockSize())) {
      Visitor.each(
          0,
          weights.rows() * count,
          row -> builder.setLength(row, weights.view().rowLength(row / count) * fine.blockSize()));
      CsrView target = builder.allocate(true, threads);
      new Partition(weights.rows(), aggregate -> target.rowStart(aggregate * count), threads)
          .run(
              () -> new ModeBlender(fine, coarse, weights),
              (from, to, _, blender) -> Visitor.each(from, to, at -> blender.blend(at, target)));
      Csr restrictor = builder.finish();
      return new Transfer(Transpose.of(restrictor, threads), restrictor, weights.share());
    }
  }

  private void blend(int aggregate, CsrView target) {
    rows.clear(aggregate * count);
    members.readAll(weights, aggregate, aggregate + 1);
    int length = members.entries() * blockSize;
    if (q[0].length < length) {
      q = new double[count][length + length / 2];
    }
    Visitor.each(0, members.entries(), this::gather);
    Visitor.each(0, count, mode -> orthonormalise(mode, length, aggregate * count * count));
    Visitor.each(0, count, mode -> write(q[mode], rows.addRow(length)));
    rows.write(target, target.rowStart(rows.first));
  }

  private void gather(int member) {
    double root = Math.sqrt(members.values[member]);
    members.values[member] = root;
    int from = members.columns[member] * blockSize * count;
    for (int at = member * blockSize; at < (member + 1) * blockSize; at++) {
      for (int mode = 0; mode < count; mode++) {
        q[mode][at] = root * entries[from++];
      }
    }
  }

  /** A step of Gram and Schmidt's method, which turns a dependent mode into zeros. */
  private void orthonormalise(int mode, int length, int triangle) {
    double[] own = q[mode];
    double whole = Passes.dot(own, own, 0, length);
    for (int earlier = 0; earlier < mode; earlier++) {
      double share = Passes.dot(q[earlier], own, 0, length);
      coarse[triangle + earlier * count + mode] = share;
      Vectors.combine(-share, q[earlier], 1, own, 0, length);
    }
    double rest = Passes.dot(own, own, 0, length);
    double norm = rest > DEPENDENT * whole ? Math.sqrt(rest) : 0;
    coarse[triangle + mode * count + mode] = norm;
    Vectors.combine(0, own, norm > 0 ? 1 / norm : 0, own, 0, length);
  }

  private void write(double[] mode, int start) {
    for (int k = 0, member = 0, unknown = 0, length = members.entries() * blockSize;
        k < length;
        k++) {
      rows.columns[start + k] = members.columns[member] * blockSize + unknown;
      rows.values[start + k] = members.values[member] * mode[k];
      if (++unknown == blockSize) {
        unknown = 0;
        member++;
      }
    }
  }
}
