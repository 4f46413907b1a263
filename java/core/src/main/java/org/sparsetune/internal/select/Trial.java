package org.sparsetune.internal.select;

import java.util.Arrays;
import java.util.function.Consumer;
import org.sparsetune.internal.backend.Engine;
import org.sparsetune.internal.backend.Executable;
import org.sparsetune.internal.hardware.Stopwatch;
import org.sparsetune.internal.matrix.CsrStorage;

/** Times encodings of one matrix against each other. */
public final class Trial {
  private static final long WARM_NANOS = 50_000_000;

  final double[] x;
  final double[] y;
  private final Consumer<Executable> multiply;

  public Trial(CsrStorage matrix, Engine engine) {
    boolean single = engine.takesOnlyFloats();
    x = new double[single ? 0 : matrix.cols()];
    y = new double[single ? 0 : matrix.rows()];
    float[] xFloats = new float[single ? matrix.cols() : 0];
    float[] yFloats = new float[single ? matrix.rows() : 0];
    Arrays.fill(x, 1);
    Arrays.fill(xFloats, 1);
    multiply = single ? e -> e.multiply(1, xFloats, 0, yFloats) : e -> e.multiply(1, x, 0, 0, y, 0);
  }

  public double seconds(Executable executable, int batches) {
    return Stopwatch.best(batches, () -> multiply.accept(executable));
  }

  /**
   * As {@link #seconds}, but first lets the last recipe's workers fall asleep and the JIT compiler
   * work.
   */
  public double warmSeconds(Executable executable, int batches) {
    for (long start = System.nanoTime(); System.nanoTime() - start < WARM_NANOS; ) {
      multiply.accept(executable);
    }
    return seconds(executable, batches);
  }

  /** Returns a's time over b's: the median of rounds that time both, so that drift cancels. */
  double ratio(Executable a, Executable b, int rounds, int batches) {
    double[] ratios = new double[rounds];
    Arrays.setAll(ratios, _ -> seconds(a, batches) / seconds(b, batches));
    Arrays.sort(ratios);
    return ratios[rounds / 2];
  }
}
