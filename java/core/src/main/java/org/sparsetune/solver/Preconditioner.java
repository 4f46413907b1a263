package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.sparsetune.ComplexMatrix;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.algebra.RealForm;
import org.sparsetune.internal.face.BuiltIn;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.face.InverseOperator;
import org.sparsetune.internal.matrix.ComplexCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.ComplexJacobi;
import org.sparsetune.internal.precond.Jacobi;
import org.sparsetune.internal.precond.incomplete.IncompleteFactors;
import org.sparsetune.internal.precond.saddle.SaddleBlocks;

/**
 * An approximate inverse. Those made here never change, may be shared between threads, and keep
 * nothing of their matrix. One that cannot be built makes each solve stop at once, with an {@link
 * Outcome} that says why.
 */
@FunctionalInterface
public interface Preconditioner {
  /** Sets z to about the solution of A z = r, without reading z or changing r. */
  void apply(double[] r, double[] z);

  /** Returns what a solve's result should say of this preconditioner, or nothing. */
  default String note() {
    return "";
  }

  /** Returns why it could not be built, if so. A solve then ends with that outcome. */
  default Optional<Outcome> failure() {
    return Optional.empty();
  }

  /**
   * Returns whether z is always the same matrix times r, as it is not for an inner solve. If so, CG
   * and GMRES need fewer work vectors.
   */
  default boolean isLinear() {
    return false;
  }

  /** Returns the form that threads can apply in parts, if z[i] depends on r[i] alone. */
  default Optional<Pointwise> pointwise() {
    return Optional.empty();
  }

  /**
   * Returns the preconditioner that {@link Solver#update} should use for a plan of new values,
   * without changing this one. The default is this one.
   */
  default Preconditioner refreshed(Plan plan) {
    return this;
  }

  /**
   * Returns this preconditioner for vectors whose entry i is the unknown {@code order[i]}, if it
   * has such a form. A solve can then stay in a plan's own numbering.
   */
  default Optional<Preconditioner> permuted(int[] order) {
    return Optional.empty();
  }

  /**
   * Returns the form that also multiplies by this operator, if the two cost less together, as they
   * do on a cluster. CG, BiCGSTAB and GMRES then iterate on that form alone.
   */
  default Optional<Fused> fusedWith(LinearOperator operator) {
    return Optional.empty();
  }

  /** Returns what {@link Solver#explain} calls it. */
  default String name() {
    return "custom";
  }

  /** Returns this preconditioner as a square operator with this many rows. */
  default LinearOperator asOperator(int rows) {
    return InverseOperator.inTurn(rows, rows, this::apply);
  }

  /** A preconditioner and the multiply that follows it. */
  @FunctionalInterface
  interface Fused {
    /** Sets z as the preconditioner does, and sets the product to A z. */
    void apply(double[] r, double[] z, double[] product);
  }

  /** A preconditioner that treats each entry alone. */
  @FunctionalInterface
  interface Pointwise {
    /** Sets the entries of z from {@code from} up to {@code to}. */
    void apply(double[] r, double[] z, int from, int to);
  }

  /** Multiplies by an approximate inverse that you have, such as a plan. */
  static Preconditioner of(LinearOperator approximateInverse) {
    ApproximateInverse.checkSquare(approximateInverse.rows(), approximateInverse.cols());
    return approximateInverse::multiply;
  }

  /** Divides by the diagonal. */
  static Preconditioner jacobi(CsrMatrix matrix) {
    return new BuiltIn(Jacobi.of(square(matrix).diagonal(), /* followsMatrix= */ true));
  }

  /** Divides by a complex matrix's diagonal. */
  static Preconditioner jacobi(ComplexMatrix matrix) {
    ApproximateInverse.checkSquare(matrix.rows(), matrix.cols());
    try (ComplexCsr a = Insides.borrow(matrix)) {
      return new BuiltIn(ComplexJacobi.of(a, Options.defaults().threads()));
    }
  }

  /** Divides by these entries, which it copies: for an operator that is no {@link CsrMatrix}. */
  static Preconditioner jacobiOfDiagonal(double[] diagonal) {
    return new BuiltIn(Jacobi.of(diagonal.clone(), /* followsMatrix= */ false));
  }

  /**
   * Incomplete Cholesky with no fill, for a symmetric matrix. If a pivot is not positive, the
   * diagonal is enlarged until all are, and the note says by how much.
   */
  static Preconditioner ic0(CsrMatrix matrix) {
    return ic0(matrix, Options.defaults());
  }

  /** Returns the same with the threads and the back end of some options. */
  static Preconditioner ic0(CsrMatrix matrix, Options options) {
    return incomplete(matrix, /* cholesky= */ true, options);
  }

  /**
   * Incomplete LU with no fill and no pivoting. A pivot that vanishes is replaced by its row's
   * largest entry, and the note says so.
   */
  static Preconditioner ilu0(CsrMatrix matrix) {
    return ilu0(matrix, Options.defaults());
  }

  /** Returns the same with the threads and the back end of some options. */
  static Preconditioner ilu0(CsrMatrix matrix, Options options) {
    return incomplete(matrix, /* cholesky= */ false, options);
  }

  /**
   * Returns the same for a complex matrix. It factorises the real matrix of twice the size in which
   * each entry is a 2 x 2 block, so the rows that a note names count likewise.
   */
  static Preconditioner ilu0(ComplexMatrix matrix) {
    return ilu0(matrix, Options.defaults());
  }

  /** Returns the same with the threads and the back end of some options. */
  static Preconditioner ilu0(ComplexMatrix matrix, Options options) {
    ApproximateInverse.checkSquare(matrix.rows(), matrix.cols());
    try (ComplexCsr complex = Insides.borrow(matrix);
        Csr a = RealForm.of(complex, options.threads())) {
      return new BuiltIn(IncompleteFactors.of(a, /* cholesky= */ false, Insides.of(options)));
    }
  }

  /**
   * Algebraic multigrid, for matrices from meshes, grids and graphs whose diagonal has one sign. It
   * finds by itself how many unknowns a node has.
   */
  static Multigrid amg(CsrMatrix matrix) {
    return amg(matrix, Options.defaults());
  }

  /** Returns the same with the threads, the back end and the reproducibility of some options. */
  static Multigrid amg(CsrMatrix matrix, Options options) {
    return Multigrid.of(square(matrix), null, options);
  }

  /** Returns multigrid that knows the matrix's near-null vectors, as that of a solid should. */
  static Multigrid amg(CsrMatrix matrix, NearNullSpace space, Options options) {
    return Multigrid.of(square(matrix), requireNonNull(space, "space"), options);
  }

  /**
   * A block preconditioner for a saddle-point system, such as Stokes or Darcy flow. The constraints
   * are the rows with a zero on the diagonal, or with its rarer sign. It is positive definite if
   * the other rows' block is definite, and so suits MINRES.
   */
  static Preconditioner saddlePoint(CsrMatrix matrix) {
    return saddlePoint(matrix, Options.defaults());
  }

  /** Returns the same with the threads, the back end and the reproducibility of some options. */
  static Preconditioner saddlePoint(CsrMatrix matrix, Options options) {
    try (Csr a = Insides.borrow(square(matrix))) {
      return new BuiltIn(
          new SaddleBlocks(a, SaddleBlocks.Form.DIAGONAL, null, Insides.of(options)));
    }
  }

  private static Preconditioner incomplete(CsrMatrix matrix, boolean cholesky, Options options) {
    try (Csr a = Insides.borrow(square(matrix))) {
      return new BuiltIn(IncompleteFactors.of(a, cholesky, Insides.of(options)));
    }
  }

  private static CsrMatrix square(CsrMatrix matrix) {
    ApproximateInverse.checkSquare(matrix.rows(), matrix.cols());
    return matrix;
  }
}
