package org.sparsetune.layout.internal.place;

import org.sparsetune.layout.internal.nest.Polyhedra;

/** A coefficient of a map, in lowest terms. */
public record Fraction(long numerator, long denominator) {
  private static final int LARGEST_DENOMINATOR = 5040;
  private static final double TOLERANCE = 1e-6;

  /** Returns the simplest fraction that the solver's rounded value could stand for. */
  public static Fraction near(double value) {
    int denominator = 1;
    while (denominator < LARGEST_DENOMINATOR
        && Math.abs(value - Math.rint(value * denominator) / denominator) > TOLERANCE) {
      denominator++;
    }
    return new Fraction(Math.round(value * denominator), denominator);
  }

  Fraction times(long above, long below) {
    long top = numerator * above * Long.signum(below);
    long bottom = denominator * Math.abs(below);
    long common = Polyhedra.gcd(top, bottom);
    return new Fraction(top / common, bottom / common);
  }

  public double value() {
    return (double) numerator / denominator;
  }

  @Override
  public String toString() {
    return denominator == 1 ? String.valueOf(numerator) : numerator + "/" + denominator;
  }
}
