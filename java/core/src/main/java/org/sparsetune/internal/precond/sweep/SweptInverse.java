package org.sparsetune.internal.precond.sweep;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.RenumberedInverse;

/**
 * An inverse, exact or approximate, that works on vectors in its own order and scale. This class
 * moves a caller's vectors there and back. Calls from several threads take turns, and it may be
 * closed at any time.
 */
public abstract class SweptInverse implements ApproximateInverse {
  /** A vector whose entries add up to within this factor of 1 is safe in floats. */
  private static final double SAFE = 0x1p30;

  /** The renumbering that comes before the order of its sweeps. */
  protected final Permutation numbering;

  private final String label;
  private final int rows;
  private final Passes passes;
  private final View unmoved = new View(null);
  private @Nullable Permutation placesOfRows;
  private boolean closed;

  /** Takes what errors call it. */
  protected SweptInverse(String label, Permutation numbering, int threads) {
    this.label = label;
    this.numbering = numbering;
    rows = numbering.size();
    passes = new Passes(threads);
  }

  protected abstract Scales scales();

  /** Returns what takes the given matrix's rows to their places. */
  protected final synchronized Permutation placesOfRows() {
    if (placesOfRows == null) {
      Permutation places = scales().order().places;
      placesOfRows =
          numbering.isIdentity()
              ? places
              : Permutation.of(
                  compose(numbering.oldIndices(), places.oldIndices()),
                  compose(places.newIndices(), numbering.newIndices()));
    }
    return placesOfRows;
  }

  private int[] compose(int[] outer, int[] inner) {
    int[] both = new int[rows];
    passes.each(rows, i -> both[i] = outer[inner[i]]);
    return both;
  }

  /**
   * Returns the most right-hand sides that it takes at once: 1, or with the C kernel a slice's
   * height.
   */
  protected int maxWidth() {
    return 1;
  }

  /** Returns where the right-hand sides go. */
  protected abstract DenseVector input(int width);

  /** Solves for the input of that width, and returns where the solution is. */
  protected abstract DenseVector solve(int width);

  protected abstract void free();

  @Override
  public final int rows() {
    return rows;
  }

  @Override
  public final void apply(double[] b, double[] x) {
    unmoved.apply(b, x);
  }

  /** Each vector gets the same bits as it would alone. */
  @Override
  public final void apply(double[][] b, double[][] x) {
    unmoved.apply(b, x);
  }

  @Override
  public final ApproximateInverse in(Permutation callers) {
    return new RenumberedInverse(this, new View(callers)::apply);
  }

  /** Waits for a call under way, and frees the memory. Unless it is closed, the collector does. */
  @Override
  public final synchronized void close() {
    if (!closed) {
      closed = true;
      free();
    }
  }

  /** Its caller must hold this object's lock for as long as it uses the memory. */
  protected final void checkOpen() {
    if (closed) {
      throw new IllegalStateException(label + " is closed");
    }
  }

  /** Applies the inverse to vectors in one numbering. */
  private final class View {
    private final @Nullable Permutation callers;

    /** The caller's index at each place. It is found by the first call. */
    private int[] index = {};

    View(@Nullable Permutation callers) {
      this.callers = callers;
    }

    void apply(double[] b, double[] x) {
      apply(new double[][] {b}, new double[][] {x});
    }

    void apply(double[][] b, double[][] x) {
      Passes.checkCounts(b, x);
      for (int v = 0; v < b.length; v++) {
        ApproximateInverse.checkLengths(label, rows, b[v], x[v]);
      }
      synchronized (SweptInverse.this) {
        checkOpen();
        index = index.length == rows ? index : callersIndices();
        for (int first = 0, width; first < b.length; first += width) {
          width = b.length - first > 1 ? maxWidth() : 1;
          applyTogether(b, x, first, width);
        }
      }
    }

    private int[] callersIndices() {
      int[] rowAt = placesOfRows().oldIndices();
      return callers == null ? rowAt : compose(callers.newIndices(), rowAt);
    }

    private void applyTogether(double[][] b, double[][] x, int first, int width) {
      double[] factors = new double[Math.min(width, b.length - first)];
      for (int lane = 0; lane < factors.length; lane++) {
        factors[lane] = gatherSafely(b[first + lane], input(width), lane);
      }
      DenseVector solution = solve(width);
      for (int lane = 0; lane < factors.length; lane++) {
        scatter(1 / factors[lane], solution, lane, x[first + lane]);
      }
    }

    /** Returns the factor by which it has scaled b. */
    private double gatherSafely(double[] b, DenseVector input, int lane) {
      double size = gather(1, b, input, lane);
      if (size == 0 || (size < SAFE && size > 1 / SAFE) || !Double.isFinite(size)) {
        return 1;
      }
      double factor = Math.scalb(1.0, -Math.getExponent(size));
      gather(factor, b, input, lane);
      return factor;
    }

    private double gather(double factor, double[] b, DenseVector input, int lane) {
      double[] scale = scales().rows();
      return passes.run(
          rows, (from, to) -> input.gatherLane(lane, factor, scale, b, index, from, to));
    }

    private void scatter(double factor, DenseVector solution, int lane, double[] x) {
      double[] scale = scales().columns();
      passes.forEach(
          rows, (from, to) -> solution.scatterLane(lane, factor, scale, x, index, from, to));
    }
  }
}
