package org.sparsetune.internal.algebra;

import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.matrix.ComplexCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.matrix.TwoPassBuilder;

/**
 * The real matrix of twice the size that acts on interleaved vectors as a complex one does. Each
 * entry a + ib becomes the block [a -b; b a], so its transpose is the real form of the adjoint.
 */
public final class RealForm {
  private final RowPanel real = new RowPanel();
  private final RowPanel imaginary = new RowPanel();
  private final RowPanel blocks = new RowPanel();

  private RealForm() {}

  /** Returns it for the caller to close. That of a real matrix is a share of the matrix. */
  public static Csr of(AnyCsr matrix, int threads) {
    if (!(matrix instanceof ComplexCsr a)) {
      return matrix.real().share();
    }
    try (TwoPassBuilder builder = new TwoPassBuilder(2 * a.rows(), 2 * a.cols())) {
      for (int row = 0; row < 2 * a.rows(); row++) {
        builder.setLength(row, 2 * a.real().view().rowLength(row / 2));
      }
      CsrView target = builder.allocate(true, threads);
      Partition.of(a.real(), threads)
          .run(RealForm::new, (from, to, _, own) -> own.write(a, from, to, target));
      return builder.finish();
    }
  }

  private void write(ComplexCsr a, int from, int to, CsrView target) {
    for (int first = from, end; first < to; first = end) {
      end = real.read(a.real(), first, to);
      imaginary.readAll(a.imaginary(), first, end);
      blocks.clear(2 * first);
      for (int i = 0; i < real.rows; i++) {
        addRow(i, real.values, -1, imaginary.values);
        addRow(i, imaginary.values, 1, real.values);
      }
      blocks.write(target, target.rowStart(2 * first));
    }
  }

  private void addRow(int i, double[] left, double sign, double[] right) {
    int at = blocks.addRow(2 * real.length(i));
    for (int k = real.start[i]; k < real.start[i + 1]; k++, at += 2) {
      blocks.columns[at] = 2 * real.columns[k];
      blocks.columns[at + 1] = 2 * real.columns[k] + 1;
      blocks.values[at] = left[k];
      blocks.values[at + 1] = sign * right[k];
    }
  }
}
