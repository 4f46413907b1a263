package org.sparsetune.examples;

import dev.ludovic.netlib.arpack.ARPACK;
import java.util.Arrays;
import org.netlib.util.doubleW;
import org.netlib.util.intW;
import org.sparsetune.Plan;

/** Finds the largest eigenvalues of a symmetric matrix with ARPACK, which asks for each product. */
public final class Eigenvalues {
  private static final int DONE = 99;

  private Eigenvalues() {}

  /** Returns them in ascending order. */
  static double[] largest(Plan plan, int count) {
    ARPACK arpack = ARPACK.getInstance();
    int n = plan.rows();
    int vectors = Math.min(n, 2 * count + 20);
    int[] settings = {1, 0, 1000, 1, 0, 0, 1, 0, 0, 0, 0};
    int[] pointers = new int[11];
    double[] residual = new double[n];
    double[] basis = new double[n * vectors];
    double[] work = new double[3 * n];
    double[] small = new double[vectors * (vectors + 8)];
    intW request = new intW(0);
    intW status = new intW(0);
    doubleW tolerance = new doubleW(1e-12);
    while (request.val != DONE) {
      arpack.dsaupd(
          request,
          "I",
          n,
          "LA",
          count,
          tolerance,
          residual,
          vectors,
          basis,
          n,
          settings,
          pointers,
          work,
          small,
          small.length,
          status);
      if (request.val != DONE) {
        // x and y are two parts of one array, counted from 1.
        plan.multiply(work, pointers[0] - 1, work, pointers[1] - 1);
      }
    }
    if (status.val != 0) {
      throw new ArithmeticException("ARPACK ended with status " + status.val);
    }
    double[] values = new double[count];
    arpack.dseupd(
        false,
        "A",
        new boolean[vectors],
        values,
        basis,
        n,
        0,
        "I",
        n,
        "LA",
        new intW(count),
        tolerance.val,
        residual,
        vectors,
        basis,
        n,
        settings,
        pointers,
        work,
        small,
        small.length,
        status);
    Arrays.sort(values);
    return values;
  }

  public static void main(String[] args) {
    try (Plan plan = Plan.tune(Poisson.laplacian(40))) {
      System.out.println(Arrays.toString(largest(plan, 3)));
    }
  }
}
