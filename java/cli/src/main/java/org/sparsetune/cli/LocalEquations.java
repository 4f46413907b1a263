package org.sparsetune.cli;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import org.sparsetune.ComplexMatrix;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.solver.DirectSolver;
import org.sparsetune.solver.NearNullSpace;
import org.sparsetune.solver.Preconditioner;
import org.sparsetune.solver.Solver;

/** A matrix on this machine, with its automatic solver. */
record LocalEquations(
    AnyMatrix matrix, Solver solver, Options options, @Nullable NearNullSpace space)
    implements Equations {
  @Override
  public LinearOperator operator() {
    return solver.operator();
  }

  @Override
  public int parts() {
    return matrix.parts();
  }

  @Override
  public double[] diagonal() {
    return matrix.real().diagonal();
  }

  @Override
  public double[] rowSums() {
    ComplexMatrix complex = matrix.complex();
    double[] real = matrix.real().rowSums();
    if (complex == null) {
      return real;
    }
    try (CsrMatrix part = complex.imaginary()) {
      double[] imaginary = part.rowSums();
      double[] sums = new double[2 * real.length];
      Arrays.setAll(sums, i -> (i % 2 == 0 ? real : imaginary)[i / 2]);
      return sums;
    }
  }

  @Override
  public boolean isSymmetric() {
    ComplexMatrix complex = matrix.complex();
    return complex == null ? matrix.real().isSymmetric(ROUNDING) : complex.isHermitian(ROUNDING);
  }

  @Override
  public Optional<Solver> automatic() {
    return Optional.of(solver);
  }

  @Override
  public DirectSolver factorise(DoubleConsumer progress) {
    return matrix.direct().options(options).progress(progress).factorise();
  }

  @Override
  public Preconditioner jacobi() {
    ComplexMatrix complex = matrix.complex();
    return complex == null ? Equations.super.jacobi() : Preconditioner.jacobi(complex);
  }

  @Override
  public Preconditioner preconditioner(String name) {
    ComplexMatrix complex = matrix.complex();
    if (complex != null && !name.equals("ilu0")) {
      throw new IllegalArgumentException(
          "a complex matrix takes no --preconditioner %s; name jacobi, ilu0 or none"
              .formatted(name));
    }
    CsrMatrix real = matrix.real();
    return switch (name) {
      case "ic0" -> Preconditioner.ic0(real, options);
      case "saddle" -> Preconditioner.saddlePoint(real, options);
      case "ilu0" ->
          complex == null
              ? Preconditioner.ilu0(real, options)
              : Preconditioner.ilu0(complex, options);
      default ->
          space == null
              ? Preconditioner.amg(real, options)
              : Preconditioner.amg(real, space, options);
    };
  }
}
