package org.sparsetune.internal.tune;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.EncodedMatrix;
import org.sparsetune.internal.exec.Multiplication;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.runtime.Stopwatch;

/** Times encodings of one matrix against each other. */
public final class Trial {
  private static final long WARM_NANOS = 50_000_000;

  /** Points a multiplication at vectors of ones. */
  private final UnaryOperator<Multiplication> vectors;

  public Trial(AnyCsr matrix, Precision precision) {
    if (precision == Precision.FLOAT) {
      float[] x = new float[matrix.cols()];
      float[] y = new float[matrix.rows()];
      Arrays.fill(x, 1);
      vectors = multiplication -> multiplication.of(x, y);
    } else {
      double[] x = new double[matrix.cols() * precision.parts()];
      double[] y = new double[matrix.rows() * precision.parts()];
      Arrays.fill(x, 1);
      vectors = multiplication -> multiplication.of(x, y);
    }
  }

  private void multiply(EncodedMatrix encoded) {
    try (Multiplication multiplication = encoded.begin()) {
      vectors.apply(multiplication).scaleAndAdd(1, 0);
    }
  }

  public double seconds(EncodedMatrix encoded, int batches) {
    return Stopwatch.best(batches, () -> multiply(encoded));
  }

  /** As {@link #seconds}, but first lets other workers fall asleep and the JIT compiler work. */
  public double warmSeconds(EncodedMatrix encoded, int batches) {
    for (long start = System.nanoTime(); System.nanoTime() - start < WARM_NANOS; ) {
      multiply(encoded);
    }
    return seconds(encoded, batches);
  }

  /** Times each thread's share, one after the other. */
  double[] shareSeconds(EncodedMatrix encoded, int batches) {
    try (Multiplication multiplication = encoded.begin()) {
      return vectors.apply(multiplication).shareSeconds(batches);
    }
  }

  /** Returns a's time over b's: the median of rounds that time both, so that drift cancels. */
  double ratio(EncodedMatrix a, EncodedMatrix b, int rounds, int batches) {
    double[] ratios = new double[rounds];
    Arrays.setAll(ratios, _ -> seconds(a, batches) / seconds(b, batches));
    Arrays.sort(ratios);
    return ratios[rounds / 2];
  }
}
