package org.sparsetune.internal.precond;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.ComplexAlgebra;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.matrix.ComplexCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * Preconditions R + i S by a real inverse of R + S, which it applies to each part of a vector.
 *
 * <p>If R and S are symmetric and semidefinite, as in diffusion with an imaginary reaction term,
 * the eigenvalues of (R + S)⁻¹ (R + i S) lie on the line from 1 to i, whatever the mesh. A part
 * whose diagonal is negative counts negated. It serves one solve at a time.
 */
public final class PartwiseInverse implements ApproximateInverse {
  private final ApproximateInverse real;
  private final Function<Csr, ApproximateInverse> factory;
  private final Vectors vectors;
  private final double[][] given;
  private final double[][] solved;

  private PartwiseInverse(
      ApproximateInverse real, Function<Csr, ApproximateInverse> factory, int threads) {
    this.real = real;
    this.factory = factory;
    vectors = new Vectors(threads);
    given = new double[2][real.rows()];
    solved = new double[2][real.rows()];
  }

  /** Takes a complex matrix, and what builds the inverse of a real one. */
  public static ApproximateInverse of(
      TunedOperator matrix, Function<Csr, ApproximateInverse> factory) {
    try (ComplexCsr a = (ComplexCsr) matrix.shareValues();
        Csr sum = ComplexAlgebra.sumOfParts(a, matrix.threads())) {
      return new PartwiseInverse(factory.apply(sum), factory, matrix.threads());
    }
  }

  @Override
  public int rows() {
    return 2 * real.rows();
  }

  @Override
  public int parts() {
    return 2;
  }

  @Override
  public void apply(double[] r, double[] z) {
    vectors.separate(r, given);
    real.apply(given[0], solved[0]);
    real.apply(given[1], solved[1]);
    vectors.interleave(solved, z);
  }

  @Override
  public ApproximateInverse refreshed(TunedOperator matrix) {
    return of(matrix, factory);
  }

  @Override
  public String name() {
    return real.name();
  }

  @Override
  public String note() {
    return real.note();
  }

  @Override
  public @Nullable Status failure() {
    return real.failure();
  }

  @Override
  public List<LevelSummary> levels() {
    return real.levels();
  }

  @Override
  public void close() {
    real.close();
  }
}
