package org.sparsetune.solver;

import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Backend;
import org.sparsetune.Options;
import org.sparsetune.internal.algebra.BreadthFirst;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.NativeLibrary;
import org.sparsetune.internal.sweep.Arithmetic;
import org.sparsetune.internal.sweep.Boundary;
import org.sparsetune.internal.sweep.SweptInverse;

/** Lets threads share an inverse of the internal layers, and close it at any time. */
final class Sweeping implements AutoCloseable {
  final int rows;
  private final String name;
  private final int threads;

  /** Null once it is closed. */
  private @Nullable SweptInverse inverse;

  /** Applies the inverse to vectors in one numbering. */
  final class View {
    private final IntUnaryOperator callersIndex;
    private @Nullable Boundary boundary;

    private View(IntUnaryOperator callersIndex) {
      this.callersIndex = callersIndex;
    }

    void solve(double[] b, double[] x) {
      solve(new double[][] {b}, new double[][] {x});
    }

    void solve(double[][] b, double[][] x) {
      Passes.checkCounts(b, x);
      for (int v = 0; v < b.length; v++) {
        if (b[v].length != rows || x[v].length != rows) {
          throw new IllegalArgumentException(
              "%s has %d rows, but the vectors have %d and %d entries"
                  .formatted(name, rows, b[v].length, x[v].length));
        }
      }
      synchronized (Sweeping.this) {
        if (inverse == null) {
          throw new IllegalStateException(name + " is closed");
        }
        boundary = boundary == null ? new Boundary(inverse, callersIndex, threads) : boundary;
        boundary.solve(b, x);
      }
    }
  }

  /** Takes the inverse over, and what errors call it. */
  Sweeping(SweptInverse inverse, String name, int threads) {
    this.name = name;
    this.inverse = inverse;
    this.threads = threads;
    rows = inverse.scales().order().rows();
  }

  /** Returns where sweeps run under some options. Floats are used only by the C kernel. */
  static Arithmetic arithmetic(Options options, Precision wanted) {
    Isa isa = options.backend().resolve() == Backend.NATIVE ? NativeLibrary.ISA.value() : null;
    return new Arithmetic(
        options.threads(), isa, options.reproducible() ? Precision.DOUBLE : wanted);
  }

  View view() {
    return new View(IntUnaryOperator.identity());
  }

  /** Returns the view for vectors whose entry i is the unknown {@code order[i]}. */
  View view(int[] order) {
    int[] place = BreadthFirst.inverse(order);
    return new View(row -> place[row]);
  }

  @Override
  public synchronized void close() {
    if (inverse != null) {
      inverse.close();
      inverse = null;
    }
  }
}
