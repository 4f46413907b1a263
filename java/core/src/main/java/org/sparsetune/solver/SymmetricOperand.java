package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.algebra.EntryFlaw;
import org.sparsetune.internal.dense.Probes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.eigen.Blocks;
import org.sparsetune.internal.eigen.ProbedMatrix;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.matrix.Csr;

/** The matrix or the mass of one search, which has been checked to be finite and symmetric. */
final class SymmetricOperand implements AutoCloseable {
  /** Probes that differ by more than this send for a look at each entry. */
  private static final double SUSPICIOUS = 1e-12;

  /** An operator may be less exact, as when it is an inner solve or works in floats. */
  static final double UNSYMMETRIC = 1e-5;

  /** Rows that outweigh others so many times hide them from the probes. */
  private static final double HIDING = 1e6;

  private static final int DEFINITENESS_ITERATIONS = 200;

  final ProbedMatrix probed;

  /** Null if the operator hides its entries. */
  final @Nullable Plan plan;

  private final String name;
  private final OrderedOperator ordered;

  /** Takes the matrix to work on, and the caller's, whose rows an error names. */
  SymmetricOperand(
      String name, Operand given, Operand original, int sign, Blocks blocks, Options options) {
    this.name = name;
    ordered = given.ordered(options);
    try (CsrMatrix matrix = given.open()) {
      plan = matrix == null ? null : OrderedOperator.plan(matrix, options);
    }
    try {
      probed = new ProbedMatrix(blocks, BlockProduct.of(blocks, blocks, ordered), sign);
      check(original);
    } catch (Throwable e) {
      close();
      throw e;
    }
  }

  long nonzeros() {
    return ordered.nonzeros;
  }

  boolean isBadlyScaled() {
    return probed.spread() > HIDING;
  }

  private void check(Operand original) {
    int badRow = probed.rowNotFinite();
    if (plan != null && (badRow >= 0 || probed.asymmetry() > SUSPICIOUS || isBadlyScaled())) {
      try (CsrMatrix entries = requireNonNull(original.open());
          Csr a = Insides.borrow(entries)) {
        EntryFlaw flaw = EntryFlaw.find(a, 1, false);
        if (flaw != null) {
          throw new IllegalArgumentException(flaw.describe(name));
        }
      }
    }
    if (badRow >= 0) {
      refuse("row %d of a product, counted from 0, is not finite".formatted(badRow));
    }
    if (probed.asymmetry() > UNSYMMETRIC) {
      refuse("it is not symmetric: x' A y differs from y' A x for random vectors");
    }
  }

  /** Looks at the diagonal, and then lets CG search for a direction of negative curvature. */
  void requirePositiveDefinite() {
    if (plan == null) {
      return;
    }
    double[] diagonal;
    try (CsrMatrix matrix = plan.matrix()) {
      diagonal = matrix.diagonal();
    }
    double[] b = new double[diagonal.length];
    Probes.fill(new Vectors(1), 0, b);
    for (int row = 0; row < b.length; row++) {
      if (diagonal[row] <= 0) {
        refuse(
            "it is not positive definite: the diagonal entry of row %d, counted from 0, is %s"
                .formatted(row, diagonal[row]));
      }
      b[row] *= Math.sqrt(diagonal[row]);
    }
    try (Solver cg = Solver.cg(plan)) {
      SolveResult result =
          cg.preconditioner(Preconditioner.jacobiOfDiagonal(diagonal))
              .tolerance(1e-5)
              .maxIterations(DEFINITENESS_ITERATIONS)
              .solve(b, new double[b.length]);
      if (result.outcome() == Outcome.NOT_POSITIVE_DEFINITE
          || result.outcome() == Outcome.SINGULAR
          || result.outcome() == Outcome.BREAKDOWN) {
        refuse(
            result.note().contains("not positive definite")
                ? result.note()
                : "it is not positive definite: x' M x is not positive for some x");
      }
    }
  }

  private void refuse(String flaw) {
    if (!flaw.isEmpty()) {
      throw new IllegalArgumentException(
          flaw.matches("(it|the matrix) is not .*")
              ? flaw.replaceFirst("it|the matrix", name)
              : "in %s, %s".formatted(name, flaw));
    }
  }

  @Override
  public void close() {
    ordered.close();
    if (plan != null) {
      plan.close();
    }
  }
}
