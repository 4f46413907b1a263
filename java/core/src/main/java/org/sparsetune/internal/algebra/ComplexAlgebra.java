package org.sparsetune.internal.algebra;

import java.util.Arrays;
import org.sparsetune.internal.matrix.ComplexCsr;
import org.sparsetune.internal.matrix.Csr;

/** Operations on complex matrices, as operations on their two real parts. */
public final class ComplexAlgebra {
  private ComplexAlgebra() {}

  /** Returns R + i I, on the union of both patterns. It takes new values row by row. */
  public static ComplexCsr join(Csr real, Csr imaginary, int threads) {
    if (real.rows() != imaginary.rows() || real.cols() != imaginary.cols()) {
      throw new IllegalArgumentException(
          "the real part is %s, but the imaginary part is %s"
              .formatted(Checks.shape(real), Checks.shape(imaginary)));
    }
    return Patterns.areEqual(real.pattern(), imaginary.pattern(), threads)
        ? ComplexCsr.of(real.inRowOrder(), imaginary::share)
        : ComplexCsr.of(widen(real, imaginary, threads), () -> widen(imaginary, real, threads));
  }

  /** Returns a real matrix as a complex one, which takes new values row by row. */
  public static ComplexCsr fromReal(Csr real) {
    return ComplexCsr.of(real.inRowOrder(), () -> zerosOn(real));
  }

  private static Csr zerosOn(Csr matrix) {
    return Csr.on(matrix.pattern(), _ -> {});
  }

  /** Returns a matrix with stored zeros wherever only the other has an entry. */
  private static Csr widen(Csr matrix, Csr other, int threads) {
    try (Csr zeros = zerosOn(other)) {
      return Sum.of(matrix, 1, zeros, threads);
    }
  }

  public static ComplexCsr sum(ComplexCsr a, ComplexCsr b, int threads) {
    return ComplexCsr.of(
        Sum.of(a.real(), 1, b.real(), threads),
        () -> Sum.of(a.imaginary(), 1, b.imaginary(), threads));
  }

  /** Returns (re + i im) A. */
  public static ComplexCsr scaled(ComplexCsr a, double re, double im, int threads) {
    return ComplexCsr.of(
        combine(re, a.real(), -im, a.imaginary(), threads),
        () -> combine(re, a.imaginary(), im, a.real(), threads));
  }

  /** Returns s X + t Y. With t = 0, an infinite entry of Y does not make the result NaN. */
  private static Csr combine(double s, Csr x, double t, Csr y, int threads) {
    try (Csr first = s == 1 ? x.inRowOrder() : Scaling.of(x, s, threads)) {
      return t == 0 ? first.share() : Sum.of(first, t, y, threads);
    }
  }

  /** Returns ±R ± S for R + i S, with the signs that make most of each part's diagonal positive. */
  public static Csr sumOfParts(ComplexCsr a, int threads) {
    double realSign = signOfDiagonal(a.real(), threads);
    return combine(
        realSign, a.real(), signOfDiagonal(a.imaginary(), threads), a.imaginary(), threads);
  }

  private static double signOfDiagonal(Csr part, int threads) {
    double votes = 0;
    for (double entry : RowValues.diagonal(part, threads)) {
      votes += Math.signum(entry);
    }
    return votes < 0 ? -1 : 1;
  }

  public static ComplexCsr conjugate(ComplexCsr a, int threads) {
    return ComplexCsr.of(a.real().inRowOrder(), () -> Scaling.of(a.imaginary(), -1, threads));
  }

  public static ComplexCsr transpose(ComplexCsr a, int threads) {
    Csr real = Transpose.of(a.real(), threads);
    return ComplexCsr.of(real, () -> Transpose.on(real.pattern(), a.imaginary(), threads));
  }

  public static ComplexCsr adjoint(ComplexCsr a, int threads) {
    try (ComplexCsr transposed = transpose(a, threads)) {
      return conjugate(transposed, threads);
    }
  }

  /** Returns the main diagonal, with each real part before its imaginary part. */
  public static double[] diagonal(ComplexCsr a, int threads) {
    double[] real = RowValues.diagonal(a.real(), threads);
    double[] imaginary = RowValues.diagonal(a.imaginary(), threads);
    double[] diagonal = new double[Math.multiplyExact(2, real.length)];
    Arrays.setAll(diagonal, k -> k % 2 == 0 ? real[k / 2] : imaginary[k / 2]);
    return diagonal;
  }
}
