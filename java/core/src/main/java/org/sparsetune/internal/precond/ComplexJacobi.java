package org.sparsetune.internal.precond;

import static java.util.Objects.requireNonNull;

import org.sparsetune.internal.algebra.ComplexAlgebra;
import org.sparsetune.internal.dense.Scalar;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.matrix.ComplexCsr;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.tune.TunedOperator;

/** {@link Jacobi}'s preconditioner for a complex matrix. */
public final class ComplexJacobi implements ApproximateInverse {
  private final double[] inverse;

  private ComplexJacobi(double[] inverse) {
    this.inverse = inverse;
  }

  public static ApproximateInverse of(ComplexCsr matrix, int threads) {
    double[] entries = ComplexAlgebra.diagonal(matrix, threads);
    for (int i = 0; i < entries.length; i += 2) {
      Scalar entry = new Scalar(entries[i], entries[i + 1]);
      if (!Double.isFinite(entry.abs()) || !Double.isFinite(1 / entry.abs())) {
        BadPivot bad = new BadPivot("the diagonal entry", i / 2, entry.abs());
        return new Unbuilt(
            "jacobi",
            entries.length,
            bad.status(false),
            requireNonNull(bad.getMessage()),
            Jacobi::of);
      }
      Scalar reciprocal = Scalar.ONE.over(entry);
      entries[i] = reciprocal.re();
      entries[i + 1] = reciprocal.im();
    }
    return new ComplexJacobi(entries);
  }

  @Override
  public int rows() {
    return inverse.length;
  }

  @Override
  public int parts() {
    return 2;
  }

  @Override
  public void apply(double[] r, double[] z) {
    apply(r, z, 0, r.length);
  }

  /** Sets each double on its own, so that a range may split a number. */
  private void apply(double[] r, double[] z, int from, int to) {
    ApproximateInverse.checkLengths("the preconditioner", inverse.length, r, z);
    for (int i = from & ~1; i < to; i += 2) {
      double re = inverse[i] * r[i] - inverse[i + 1] * r[i + 1];
      double im = inverse[i] * r[i + 1] + inverse[i + 1] * r[i];
      if (i >= from) {
        z[i] = re;
      }
      if (i + 1 < to) {
        z[i + 1] = im;
      }
    }
  }

  @Override
  public Entrywise entrywise() {
    return this::apply;
  }

  @Override
  public ApproximateInverse in(Permutation numbering) {
    double[] moved = new double[inverse.length];
    numbering.toNew(inverse, moved, new Vectors(1));
    return new ComplexJacobi(moved);
  }

  @Override
  public boolean isLinear() {
    return true;
  }

  @Override
  public ApproximateInverse refreshed(TunedOperator matrix) {
    return Jacobi.of(matrix);
  }

  @Override
  public String name() {
    return "jacobi";
  }
}
