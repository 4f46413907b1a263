package org.sparsetune.bench;

import no.uib.cipr.matrix.DenseVector;
import no.uib.cipr.matrix.sparse.CG;
import no.uib.cipr.matrix.sparse.CompRowMatrix;
import no.uib.cipr.matrix.sparse.DefaultIterationMonitor;
import no.uib.cipr.matrix.sparse.IterativeSolverNotConvergedException;

/** MTJ's conjugate gradients. It loads no other peer, since its first call is timed. */
final class MtjCg {
  private MtjCg() {}

  /** Returns the iterations. */
  static int solve(CompRowMatrix matrix, double[] b, double[] solution) {
    DenseVector x = new DenseVector(solution, false);
    CG cg = new CG(x);
    cg.setIterationMonitor(new DefaultIterationMonitor(1_000_000, PeerCg.TOLERANCE, 0, 1e10));
    try {
      cg.solve(matrix, new DenseVector(b, false), x);
    } catch (IterativeSolverNotConvergedException e) {
      throw new IllegalStateException(e);
    }
    return cg.getIterationMonitor().iterations();
  }
}
