package org.sparsetune.internal.face;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** The checks of what a caller passes to a solve. */
public final class SolveArguments {
  private SolveArguments() {}

  /**
   * Throws unless b and x have some lengths, and each x is an array of its own.
   *
   * @param parts how many of their entries belong to one row or column of the matrix
   */
  public static void checkVectors(int rows, int cols, int parts, double[][] b, double[][] x) {
    if (b.length != x.length) {
      throw new IllegalArgumentException(
          "b holds %d vectors, but x holds %d".formatted(b.length, x.length));
    }
    Set<double[]> seen = Collections.newSetFromMap(new IdentityHashMap<>(b.length));
    seen.addAll(Arrays.asList(b));
    for (int k = 0; k < b.length; k++) {
      if (requireNonNull(b[k], "b").length != rows || requireNonNull(x[k], "x").length != cols) {
        throw new IllegalArgumentException(
            "b has %d entries and x has %d, but the matrix is %d x %d%s"
                .formatted(
                    b[k].length,
                    x[k].length,
                    rows / parts,
                    cols / parts,
                    parts == 1 ? "" : ", and needs a real and an imaginary part for each row"));
      }
      if (!seen.add(x[k]) && x[k].length > 0) {
        throw new IllegalArgumentException(
            (b.length == 1 ? "b and x are one array" : "x[" + k + "] is also another b or x")
                + "; the solution needs its own");
      }
    }
  }

  public static int atLeast(int least, int value, String name) {
    if (value < least) {
      throw new IllegalArgumentException(
          "%s must be at least %d, but is %d".formatted(name, least, value));
    }
    return value;
  }

  public static double notNegative(double value, String name) {
    if (!(value >= 0 && Double.isFinite(value))) {
      throw new IllegalArgumentException(name + " must be finite and at least 0, but is " + value);
    }
    return value;
  }
}
