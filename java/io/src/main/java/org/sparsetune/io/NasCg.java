package org.sparsetune.io;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.io.internal.generate.NasCgMatrix;

/**
 * The CG benchmark of the NAS Parallel Benchmarks: an inverse power iteration whose solves are 25
 * steps of conjugate gradients each.
 *
 * @param order the rows of the matrix
 * @param nonzer the entries of each sparse vector that the matrix is made from
 */
public record NasCg(
    String name, int order, int nonzer, int iterations, double shift, double referenceZeta) {
  /** The official classes, smallest first. */
  public static final List<NasCg> CLASSES =
      List.of(
          new NasCg("S", 1400, 7, 15, 10, 8.5971775078648),
          new NasCg("W", 7000, 8, 15, 12, 10.362595087124),
          new NasCg("A", 14_000, 11, 15, 20, 17.130235054029),
          new NasCg("B", 75_000, 13, 75, 60, 22.712745482631),
          new NasCg("C", 150_000, 15, 75, 110, 28.973605592845),
          new NasCg("D", 1_500_000, 21, 100, 500, 52.514532105794));

  private static final int STEPS = 25;
  private static final double TOLERANCE = 1e-10;

  /**
   * What a run found.
   *
   * @param residual the norm of x - A z after the last solve
   * @param verified whether zeta is within 1e-10 of the reference, relatively
   * @param seconds of the timed iterations, without generation, tuning and the untimed iteration
   */
  public record Result(
      double zeta, double residual, boolean verified, double seconds, double mops) {}

  /** Returns a class by its letter. */
  public static NasCg of(String letter) {
    return CLASSES.stream()
        .filter(c -> c.name.equalsIgnoreCase(letter))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "the class is '" + letter + "'; expected S, W, A, B, C or D"));
  }

  public CsrMatrix matrix() {
    return NasCgMatrix.make(order);
  }

  /** Returns how many multiplies a run takes. */
  public long multiplies() {
    return (STEPS + 1L) * (iterations + 1);
  }

  /** Runs the benchmark on an operator for {@link #matrix}, and reports each iteration's number. */
  public Result run(LinearOperator operator, IntConsumer progress) {
    Power untimed = new Power(operator);
    untimed.iterate();
    Power power = new Power(operator);
    long start = System.nanoTime();
    double zeta = 0;
    for (int iteration = 1; iteration <= iterations; iteration++) {
      zeta = shift + 1 / power.iterate();
      progress.accept(iteration);
    }
    double seconds = (System.nanoTime() - start) * 1e-9;
    double width = nonzer * (nonzer + 1.0);
    double operations = 2.0 * iterations * order * (3 + width + STEPS * (5 + width) + 3);
    boolean verified = Math.abs(zeta - referenceZeta) / referenceZeta <= TOLERANCE;
    return new Result(zeta, power.residual, verified, seconds, operations / seconds * 1e-6);
  }

  /**
   * The matrix is not positive definite and the step count is fixed, so this is no {@code Solver}.
   */
  private static final class Power {
    private final LinearOperator operator;
    private final double[] x;
    private final double[] z;
    private final double[] r;
    private final double[] p;
    private final double[] q;
    double residual;

    Power(LinearOperator operator) {
      this.operator = operator;
      x = new double[operator.rows()];
      z = x.clone();
      r = x.clone();
      p = x.clone();
      q = x.clone();
      Arrays.fill(x, 1);
    }

    /** Solves A z = x, sets x to the unit vector along z, and returns the old x times z. */
    double iterate() {
      Arrays.fill(z, 0);
      System.arraycopy(x, 0, r, 0, x.length);
      System.arraycopy(x, 0, p, 0, x.length);
      double gamma = dot(r, r);
      for (int step = 0; step < STEPS; step++) {
        gamma = step(gamma);
      }
      operator.multiply(z, q);
      Arrays.setAll(q, i -> x[i] - q[i]);
      residual = Math.sqrt(dot(q, q));
      double product = dot(x, z);
      double norm = Math.sqrt(dot(z, z));
      Arrays.setAll(x, i -> z[i] / norm);
      return product;
    }

    private double step(double gamma) {
      double alpha = gamma / operator.multiplyDot(p, q);
      double next = 0;
      for (int i = 0; i < r.length; i++) {
        r[i] -= alpha * q[i];
        next += r[i] * r[i];
      }
      double beta = next / gamma;
      for (int i = 0; i < p.length; i++) {
        z[i] += alpha * p[i];
        p[i] = r[i] + beta * p[i];
      }
      return next;
    }

    private static double dot(double[] a, double[] b) {
      double sum = 0;
      for (int i = 0; i < a.length; i++) {
        sum += a[i] * b[i];
      }
      return sum;
    }
  }
}
