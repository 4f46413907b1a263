package org.sparsetune.internal.backend;

import java.lang.ref.Reference;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.encode.Partition;
import org.sparsetune.internal.hardware.Caches;
import org.sparsetune.internal.matrix.CsrStorage;
import org.sparsetune.internal.threads.Crew;

/**
 * Multiplies several interleaved vectors at once, on the matrix's own arrays. One load brings an
 * entry of every vector, so there is no gather for a layout to save.
 */
public final class ManyVectors {
  /** Short enough not to hold up a garbage collection. */
  private static final int TASK_WORK = 1 << 20;

  private static final int LEAST_WORK_PER_THREAD = 16_000;
  private static final int COPIED_ENTRIES = 1024;

  private final CsrStorage matrix;
  private final @Nullable Isa isa;
  private final int count;
  private final double[] x;
  private final double[] y;

  private ManyVectors(CsrStorage matrix, Engine engine, int count, double[] x, double[] y) {
    this.matrix = matrix;
    isa = engine instanceof NativeEngine(Isa instructionSet) ? instructionSet : null;
    this.count = count;
    this.x = x;
    this.y = y;
  }

  /** Trusts the lengths. Each row is summed from left to right, with no fused multiply-add. */
  public static void multiply(
      CsrStorage matrix, Engine engine, int threads, int count, double[] x, double[] y) {
    int used =
        Math.clamp((matrix.nonzeros() + matrix.rows()) * count / LEAST_WORK_PER_THREAD, 1, threads);
    int[] first =
        Partition.cut(
            matrix.rows(),
            row -> matrix.rowStart(row) + 2L * row,
            Math.max(COPIED_ENTRIES, TASK_WORK / count),
            used,
            1,
            0);
    ManyVectors product = new ManyVectors(matrix, engine, count, x, y);
    try {
      Crew.SHARED.run(
          (task, _) -> product.multiplyRows(first[task], first[task + 1]),
          0,
          first.length - 1,
          used);
    } finally {
      Reference.reachabilityFence(matrix);
    }
  }

  private void multiplyRows(int from, int to) {
    if (isa == null) {
      multiplyInJava(from, to);
      return;
    }
    boolean far = (long) x.length * Double.BYTES > Caches.current().l2Bytes();
    for (int first = from, end; first < to; first = end) {
      end = matrix.contiguousEnd(first, to);
      if (end > first) {
        Downcalls.runMany(
            isa.code(),
            matrix.addresses(first),
            end - first,
            count,
            far,
            x,
            y,
            (long) first * count);
      } else {
        multiplyInJava(first, ++end);
      }
    }
  }

  private void multiplyInJava(int from, int to) {
    int[] columns = new int[COPIED_ENTRIES];
    double[] values = new double[COPIED_ENTRIES];
    Arrays.fill(y, from * count, to * count, 0);
    int row = from;
    for (long start = matrix.rowStart(from), end = matrix.rowStart(to), rowEnd = start;
        start < end;
        start += COPIED_ENTRIES) {
      int length = (int) Math.min(COPIED_ENTRIES, end - start);
      matrix.readColumns(start, columns, 0, length);
      matrix.readValues(start, values, 0, length);
      for (int k = 0; k < length; k++) {
        while (start + k >= rowEnd) {
          rowEnd = matrix.rowStart(++row);
        }
        for (int v = 0; v < count; v++) {
          y[(row - 1) * count + v] += values[k] * x[columns[k] * count + v];
        }
      }
    }
  }
}
