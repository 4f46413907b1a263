package org.sparsetune.cli;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import org.sparsetune.LinearOperator;
import org.sparsetune.solver.DirectSolver;
import org.sparsetune.solver.Preconditioner;
import org.sparsetune.solver.Solver;

/** What the choice of a method needs to know of a matrix. */
public interface Equations {
  /** The share by which rounding in an assembly can make a symmetric matrix unsymmetric. */
  double ROUNDING = 1e-12;

  LinearOperator operator();

  /** Returns how many of the operator's rows belong to one of the matrix's: 2 if it is complex. */
  default int parts() {
    return 1;
  }

  /** Returns the diagonal, or its real parts. */
  double[] diagonal();

  /** Returns A times ones. */
  default double[] rowSums() {
    double[] ones = new double[operator().cols()];
    double[] sums = new double[operator().rows()];
    Arrays.fill(ones, 1);
    operator().multiply(ones, sums);
    return sums;
  }

  /** Returns whether the matrix is symmetric, or Hermitian if complex, up to {@link #ROUNDING}. */
  boolean isSymmetric();

  /** Returns whether the matrix lies on Spark, and multigrid could be built for it there. */
  default boolean suitsDistributedMultigrid() {
    return false;
  }

  /** Returns the solver that chooses for itself, if this machine holds the matrix. */
  default Optional<Solver> automatic() {
    return Optional.empty();
  }

  /** Factorises the matrix, which only a single machine can. */
  default DirectSolver factorise(DoubleConsumer progress) {
    throw new IllegalArgumentException(
        "--method direct needs the matrix on one machine; use solve");
  }

  default Preconditioner jacobi() {
    return Preconditioner.jacobiOfDiagonal(diagonal());
  }

  /** Builds the preconditioner that is called ic0, ilu0, amg or saddle. */
  Preconditioner preconditioner(String name);
}
