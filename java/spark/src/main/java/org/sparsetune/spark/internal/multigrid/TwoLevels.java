package org.sparsetune.spark.internal.multigrid;

import java.util.Arrays;
import org.sparsetune.solver.Preconditioner;
import org.sparsetune.spark.internal.cluster.Limits;
import org.sparsetune.spark.internal.tuned.TunedMatrix;

/**
 * Balancing domain decomposition (Mandel, 1993), with inexact solves. M runs a multigrid cycle on
 * each subdomain, P is constant on each aggregate, and Q runs a cycle for Pᵀ A P:
 *
 * <pre>
 *   y = Q Pᵀ r              t = r - (A P) y             on the driver
 *   u = M t                 w = A u                     in one job
 *   y = y + Q Pᵀ (t - w)    z = u + P y,  A z = w + (A P) y    on the driver
 * </pre>
 *
 * This is symmetric if A is. The driver keeps A P, which has a few entries in each row however long
 * the rows of A are, so that neither correction needs a job.
 */
public final class TwoLevels implements Preconditioner.Fused, AutoCloseable {
  /** With the solver's vectors, and what the set-up holds for a while. */
  private static final int DRIVER_BYTES_PER_ROW = 250;

  public final CoarseLevel coarse;
  public final Subdomains subdomains;
  private final double[] t;
  private final double[] y;

  private TwoLevels(CoarseLevel coarse, Subdomains subdomains, int rows) {
    this.coarse = coarse;
    this.subdomains = subdomains;
    t = new double[rows];
    y = new double[coarse.rows()];
  }

  public static TwoLevels of(TunedMatrix matrix, double[] diagonal) throws Unsuited {
    Sample sample = Sample.of(matrix, diagonal);
    Unsuited.ifRefused(
        () ->
            Limits.checkHeap(
                "it needs", (long) matrix.rows() * DRIVER_BYTES_PER_ROW * sample.nodeSize()));
    Connections connections = Connections.of(matrix, sample.nodeSize());
    CoarseLevel coarse = CoarseLevel.of(matrix, connections);
    try {
      coarse.check();
      Decomposition parts = Decomposition.of(coarse, matrix.blocks().count());
      return new TwoLevels(coarse, Subdomains.of(matrix, parts, diagonal), matrix.rows());
    } catch (Exception | Error e) {
      coarse.close();
      throw e;
    }
  }

  @Override
  public synchronized void apply(double[] r, double[] z, double[] product) {
    if (r.length != t.length || z.length != t.length || product.length != t.length) {
      throw new IllegalArgumentException(
          "the preconditioner has %d rows, but the vectors have %d and %d entries"
              .formatted(t.length, r.length, z.length));
    }
    subdomains.checkOpen();
    Arrays.fill(y, 0);
    coarse.addSolution(r, y);
    coarse.product.residual(r, y, t);
    subdomains.solveAndMultiply(t, z, product);
    for (int i = 0; i < t.length; i++) {
      t[i] -= product[i];
    }
    coarse.addSolution(t, y);
    coarse.prolong(y, z);
    coarse.product.multiply(1, y, 1, product);
  }

  @Override
  public synchronized void close() {
    subdomains.close();
    coarse.close();
  }
}
