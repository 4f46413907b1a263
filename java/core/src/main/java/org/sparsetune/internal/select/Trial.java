package org.sparsetune.internal.select;

import java.util.Arrays;
import org.sparsetune.internal.backend.Executable;
import org.sparsetune.internal.hardware.Stopwatch;
import org.sparsetune.internal.matrix.CsrStorage;

/** Times encodings of one matrix against each other. */
public final class Trial {
  final double[] x;
  final double[] y;

  public Trial(CsrStorage matrix) {
    x = new double[matrix.cols()];
    y = new double[matrix.rows()];
    Arrays.fill(x, 1);
  }

  public double seconds(Executable executable, int batches) {
    return Stopwatch.best(batches, () -> executable.multiply(1, x, 0, 0, y, 0));
  }

  /** Returns a's time over b's: the median of rounds that time both, so that drift cancels. */
  double ratio(Executable a, Executable b, int rounds, int batches) {
    double[] ratios = new double[rounds];
    Arrays.setAll(ratios, _ -> seconds(a, batches) / seconds(b, batches));
    Arrays.sort(ratios);
    return ratios[rounds / 2];
  }
}
