package org.sparsetune.internal.precond.multigrid;

import org.sparsetune.internal.algebra.Product;
import org.sparsetune.internal.algebra.Transpose;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.matrix.RowVisitor;

/**
 * The matrix P that carries a coarse level's vectors to the fine level, and the R that carries
 * residuals back. R is the transpose of P, except with {@link Smoothing#UPWIND}.
 *
 * @param weights the transposed {@link Weights} from which R is made. For the constant mode alone,
 *     R is those.
 */
record Transfer(CompressedRows prolongator, Csr restrictor, Csr weights) implements AutoCloseable {
  /** Takes over the weights of P, for single unknowns, and transposes those of R. */
  static Transfer of(CompressedRows prolongator, CompressedRows restricting, int threads) {
    Csr transposed = Transpose.of(restricting, threads);
    return new Transfer(prolongator, transposed, transposed.share());
  }

  /** Returns the coarse matrix R A P. */
  Csr galerkin(CompressedRows matrix, int threads) {
    return Product.of(restrictor, matrix, prolongator, threads);
  }

  /**
   * Returns for each row of R the sum of its squared entries, each times its column's mass and over
   * its weight. With one unknown a node, the aggregates thus share out the nodes' masses.
   */
  double[] coarseMass(double[] mass, int threads) {
    double[] coarse = new double[restrictor.rows()];
    Partition.of(restrictor, threads).visit(restrictor, () -> new MassSharer(mass, coarse));
    return coarse;
  }

  private final class MassSharer extends RowVisitor {
    private final double[] mass;
    private final double[] coarse;
    private final int modes = restrictor.rows() / weights.rows();
    private final int blockSize = restrictor.cols() / weights.cols();
    private final RowPanel members = new RowPanel();

    MassSharer(double[] mass, double[] coarse) {
      this.mass = mass;
      this.coarse = coarse;
    }

    @Override
    protected void begin() {
      members.readAll(weights, panel.first / modes, Math.ceilDiv(panel.first + panel.rows, modes));
    }

    @Override
    public void visit(int i) {
      int member = members.start[(panel.first + i) / modes - members.first];
      double sum = 0;
      for (int k = panel.start[i], end = panel.start[i + 1], unknown = 0; k < end; k++) {
        sum += panel.values[k] / members.values[member] * panel.values[k] * mass[panel.columns[k]];
        if (++unknown == blockSize) {
          unknown = 0;
          member++;
        }
      }
      coarse[panel.first + i] = sum;
    }
  }

  @Override
  public void close() {
    prolongator.close();
    restrictor.close();
    weights.close();
  }
}
