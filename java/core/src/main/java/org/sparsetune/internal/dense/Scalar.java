package org.sparsetune.internal.dense;

/**
 * A real or a complex coefficient. Arithmetic on real ones gives the bits of plain doubles, and
 * stays real even with infinities.
 */
public record Scalar(double re, double im) {
  public static final Scalar ZERO = of(0);
  public static final Scalar ONE = of(1);

  public static Scalar of(double real) {
    return new Scalar(real, 0);
  }

  public Scalar plus(Scalar other) {
    return new Scalar(re + other.re, im + other.im);
  }

  public Scalar minus(Scalar other) {
    return new Scalar(re - other.re, im - other.im);
  }

  public Scalar negated() {
    return new Scalar(-re, -im);
  }

  public Scalar conjugate() {
    return new Scalar(re, -im);
  }

  public Scalar times(double factor) {
    return new Scalar(re * factor, im == 0 ? 0 : im * factor);
  }

  public Scalar times(Scalar other) {
    return other.im == 0
        ? times(other.re)
        : new Scalar(re * other.re - im * other.im, re * other.im + im * other.re);
  }

  public Scalar over(double divisor) {
    return new Scalar(re / divisor, im == 0 ? 0 : im / divisor);
  }

  /** It squares nothing, so that a large or small divisor stays in range. */
  public Scalar over(Scalar divisor) {
    if (divisor.im == 0) {
      return over(divisor.re);
    }
    double size = divisor.abs();
    return times(divisor.conjugate().over(size)).over(size);
  }

  public double abs() {
    return im == 0 ? Math.abs(re) : StrictMath.hypot(re, im);
  }
}
