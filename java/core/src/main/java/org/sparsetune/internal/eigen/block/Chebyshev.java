package org.sparsetune.internal.eigen.block;

/**
 * The polynomial -T((centre - λ) / radius), for a Chebyshev polynomial T of odd degree. It falls
 * steeply below the interval of that centre and radius, lies between -1 and 1 within it, and rises
 * above it. So it keeps the lowest eigenvalues lowest, even if the interval misses the highest.
 */
public record Chebyshev(int degree, double centre, double radius) {
  public static Chebyshev damping(int degree, double from, double to) {
    return new Chebyshev(degree, (from + to) / 2, (to - from) / 2);
  }

  /** Returns the polynomial's size at a point, or 1 within the interval. */
  public double gain(double value) {
    return StrictMath.cosh(degree * acosh(Math.abs(centre - value) / radius));
  }

  /** Returns the point below the interval that has some image, or else the interval's start. */
  public double preimage(double image) {
    return centre - radius * StrictMath.cosh(acosh(-image) / degree);
  }

  /** Returns by how much a residual with the matrix may exceed that with its polynomial. */
  public double residualRatio(double image) {
    return image < -1
        ? (centre + radius - preimage(image)) / (-1 - image)
        : Double.POSITIVE_INFINITY;
  }

  private static double acosh(double x) {
    return x > 1 ? StrictMath.log(x + Math.sqrt(x - 1) * Math.sqrt(x + 1)) : 0;
  }
}
