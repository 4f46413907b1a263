package org.sparsetune.internal.precond;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.direct.DirectSettings;
import org.sparsetune.internal.direct.DirectSystem;
import org.sparsetune.internal.direct.DirectVerdict;
import org.sparsetune.internal.direct.factors.Factorisation;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * The direct solver's factors as a preconditioner. For a singular matrix they give one solution.
 */
public final class CompleteFactors implements ApproximateInverse {
  private static final String NAME = "lu";

  private final DirectSystem system;
  private final int rows;
  private final Resources resources;
  private boolean closed;

  private CompleteFactors(DirectSystem system, int rows, Resources resources) {
    this.system = system;
    this.rows = rows;
    this.resources = resources;
  }

  /** Orders a square matrix, which prices its factors; or returns why that cannot be done. */
  public static ApproximateInverse analyse(AnyCsr matrix, Resources resources) {
    int rows = matrix.rows() * matrix.parts();
    DirectSettings settings = new DirectSettings(resources.choice().kernels(), resources.threads());
    return attempt(
        rows,
        resources,
        () -> new CompleteFactors(new DirectSystem(matrix, settings), rows, resources));
  }

  /** Factorises a square matrix, unless that would take more arithmetic or memory than it may. */
  public static ApproximateInverse of(AnyCsr matrix, Resources resources, double maxFlops) {
    ApproximateInverse analysed = analyse(matrix, resources);
    if (!(analysed instanceof CompleteFactors factors)) {
      return analysed;
    }
    double flops = factors.flops();
    if (flops <= maxFlops) {
      return factors.factorised();
    }
    factors.close();
    String why = String.format(Locale.ROOT, "the factors would take %.1e operations", flops);
    return unbuilt(factors.rows, resources, Status.BREAKDOWN, why);
  }

  public double flops() {
    return system.flops();
  }

  public long bytes() {
    return system.bytes();
  }

  /** Makes the factors after an analysis, and returns this. If that fails, it closes this. */
  public ApproximateInverse factorised() {
    return factorised(Precision.DOUBLE);
  }

  /**
   * Does the same in a precision. Doubles replace floats, and stand in for those that break down.
   */
  public ApproximateInverse factorised(Precision precision) {
    return numerically(() -> system.factorise(precision));
  }

  public boolean isInFloats() {
    return system.precision() == Precision.FLOAT;
  }

  private ApproximateInverse numerically(Runnable work) {
    ApproximateInverse made =
        attempt(
            rows,
            resources,
            () -> {
              work.run();
              if (!isInFloats()) {
                system.rankedFactors();
              }
              return this;
            });
    if (made.failure() != null) {
      close();
    }
    return made;
  }

  private static ApproximateInverse attempt(
      int rows, Resources resources, Supplier<ApproximateInverse> work) {
    try {
      return work.get();
    } catch (CancellationException e) {
      return unbuilt(rows, resources, Status.INTERRUPTED, "");
    } catch (OutOfMemoryError | IllegalArgumentException e) {
      return unbuilt(rows, resources, Status.BREAKDOWN, String.valueOf(e.getMessage()));
    }
  }

  private static Unbuilt unbuilt(int rows, Resources resources, Status status, String why) {
    return new Unbuilt(NAME, rows, status, why, next -> of(next, resources));
  }

  private static ApproximateInverse of(TunedOperator matrix, Resources resources) {
    return matrix.readValues(a -> of(a, resources, Double.POSITIVE_INFINITY));
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public int parts() {
    return system.isComplex() ? 2 : 1;
  }

  @Override
  public void apply(double[] r, double[] z) {
    apply(new double[][] {r}, new double[][] {z});
  }

  @Override
  public void apply(double[][] r, double[][] z) {
    try {
      system.factors().solve(r, z, /* transposed= */ false);
    } catch (CancellationException e) {
      // A method stops at such a vector, sees the interrupt, and keeps its best iterate.
      Arrays.stream(z).forEach(vector -> Arrays.fill(vector, Double.NaN));
    }
  }

  public Factorisation factors() {
    return system.factors();
  }

  public boolean isSingular() {
    return system.factors().freeUnknowns().length > 0;
  }

  /** Solves as the direct solver does, which judges each x against the matrix. */
  public List<DirectVerdict> solveAndJudge(double[][] b, double[][] x) {
    return system.solve(b, x, /* transposed= */ false);
  }

  @Override
  public ApproximateInverse refreshed(TunedOperator matrix) {
    return of(matrix, resources);
  }

  /** Repeats only the numeric work. If that fails, it closes this. */
  @Override
  public boolean adapts(TunedOperator matrix) {
    return adapts(matrix, Precision.DOUBLE);
  }

  public boolean adapts(TunedOperator matrix, Precision precision) {
    return matrix.readValues(a -> numerically(() -> system.update(a, precision)).failure() == null);
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      system.close();
    }
  }
}
