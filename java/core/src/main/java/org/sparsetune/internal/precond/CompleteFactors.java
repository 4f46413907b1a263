package org.sparsetune.internal.precond;

import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import org.sparsetune.internal.direct.DirectSettings;
import org.sparsetune.internal.direct.DirectSystem;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * The direct solver's factors as a preconditioner. For a singular matrix they give one solution.
 */
public final class CompleteFactors implements ApproximateInverse {
  private static final String NAME = "lu";

  private final DirectSystem system;
  private final int rows;
  private final Resources resources;

  private CompleteFactors(DirectSystem system, int rows, Resources resources) {
    this.system = system;
    this.rows = rows;
    this.resources = resources;
  }

  /** Factorises a square matrix, unless that would take more arithmetic or memory than it may. */
  public static ApproximateInverse of(Csr matrix, Resources resources, double maxFlops) {
    DirectSettings settings = new DirectSettings(resources.choice().kernels(), resources.threads());
    try {
      DirectSystem system = new DirectSystem(matrix, settings);
      double flops = system.flops();
      if (flops <= maxFlops) {
        return new CompleteFactors(ranked(system.factorise()), matrix.rows(), resources);
      }
      system.close();
      String why = String.format(Locale.ROOT, "the factors would take %.1e operations", flops);
      return unbuilt(matrix, resources, Status.BREAKDOWN, why);
    } catch (CancellationException e) {
      return unbuilt(matrix, resources, Status.INTERRUPTED, "");
    } catch (OutOfMemoryError | IllegalArgumentException e) {
      return unbuilt(matrix, resources, Status.BREAKDOWN, String.valueOf(e.getMessage()));
    }
  }

  private static DirectSystem ranked(DirectSystem system) {
    try {
      system.rankedFactors();
      return system;
    } catch (Throwable e) {
      system.close();
      throw e;
    }
  }

  private static Unbuilt unbuilt(Csr matrix, Resources resources, Status status, String why) {
    return new Unbuilt(NAME, matrix.rows(), status, why, next -> of(next, resources));
  }

  private static ApproximateInverse of(TunedOperator matrix, Resources resources) {
    try (Csr a = matrix.shareMatrix()) {
      return of(a, resources, Double.POSITIVE_INFINITY);
    }
  }

  @Override
  public int rows() {
    return rows;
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

  /** Its rounding is that of the factors, which can be far above that of a product. */
  @Override
  public boolean isLinear() {
    return false;
  }

  @Override
  public ApproximateInverse refreshed(TunedOperator matrix) {
    return of(matrix, resources);
  }

  /** Repeats only the numeric work. If that fails, these factors are of no more use. */
  @Override
  public boolean adapts(TunedOperator matrix) {
    try (Csr a = matrix.shareMatrix()) {
      system.update(a);
      system.rankedFactors();
      return true;
    } catch (CancellationException | OutOfMemoryError | IllegalArgumentException e) {
      return false;
    }
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public void close() {
    system.close();
  }
}
