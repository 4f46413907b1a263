package org.sparsetune.internal.direct;

import java.util.Comparator;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.sparsetune.internal.direct.factors.Factorisation;
import org.sparsetune.internal.direct.factors.Planes;

/**
 * Mends the inverse's diagonal where its recurrence has lost digits. An entry that is small for the
 * scaled matrix is a difference of far larger terms, which a solve for its column avoids. A
 * definite matrix has no such entries.
 */
final class CancelledEntries {
  private static final double MAX_SUSPECT = 1e-3;

  /** A scaled entry or difference under this is only the rounding of terms near 1. */
  private static final double ROUNDING = 1e-14;

  private static final double MAX_ERROR = 1e-9;
  private static final int BATCH = 8;

  private CancelledEntries() {}

  /** Solves for the smallest entries first, until a whole batch of them was right. */
  static void mend(
      double[] diagonal, Factorisation factors, BiConsumer<double[][], double[][]> solver) {
    double[] rows = factors.rowScales();
    double[] columns = factors.columnScales();
    int planes = factors.planes();
    double[] scaled = Planes.sizes(diagonal, planes);
    for (int i = 0; i < scaled.length; i++) {
      scaled[i] = scaled[i] / rows[i * planes] / columns[i * planes];
    }
    int[] suspects =
        IntStream.range(0, scaled.length)
            .filter(i -> scaled[i] > ROUNDING && scaled[i] < MAX_SUSPECT)
            .boxed()
            .sorted(Comparator.comparingDouble(i -> scaled[i]))
            .mapToInt(i -> i)
            .toArray();
    boolean wasWrong = true;
    for (int first = 0; first < suspects.length && wasWrong; first += BATCH) {
      double[][] b = new double[Math.min(BATCH, suspects.length - first)][diagonal.length];
      double[][] x = new double[b.length][diagonal.length];
      for (int k = 0; k < b.length; k++) {
        b[k][suspects[first + k] * planes] = 1;
      }
      solver.accept(b, x);
      wasWrong = false;
      for (int k = 0; k < b.length; k++) {
        int i = suspects[first + k];
        for (int at = i * planes; at < (i + 1) * planes; at++) {
          double change = Math.abs(x[k][at] - diagonal[at]) / rows[at] / columns[at];
          wasWrong |= change > Math.max(ROUNDING, MAX_ERROR * scaled[i]);
          diagonal[at] = x[k][at];
        }
      }
    }
  }
}
