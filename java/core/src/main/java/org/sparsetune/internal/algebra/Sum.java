package org.sparsetune.internal.algebra;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.TwoPassBuilder;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.NativeLibrary;
import org.sparsetune.internal.runtime.OffHeap;

/** A + alpha B, on the union of both patterns. One pass counts each row, and one merges it. */
public final class Sum {
  private static final int PIECE = 1 << 10;

  private Sum() {}

  /** Returns the sum. If both patterns are equal, it shares A's. */
  public static Csr of(Csr a, double alpha, Csr b, int threads) {
    if (a.rows() != b.rows() || a.cols() != b.cols()) {
      throw new IllegalArgumentException(
          "a %s matrix cannot be added to a %s matrix".formatted(Checks.shape(b), Checks.shape(a)));
    }
    if (Patterns.areEqual(a.pattern(), b.pattern(), threads)) {
      return Csr.on(
          a.pattern(),
          values ->
              Partition.of(a, threads)
                  .run(
                      (from, to, _) ->
                          addValues(
                              a.view(),
                              alpha,
                              b.view(),
                              a.rowStart(from),
                              a.rowStart(to),
                              values)));
    }
    return merge(a, alpha, b, NativeLibrary.ISA.value(), threads);
  }

  private static void addValues(
      CsrView a, double alpha, CsrView b, long from, long to, MemorySegment target) {
    double[] sums = new double[(int) Math.min(PIECE, to - from)];
    double[] terms = new double[sums.length];
    for (long at = from; at < to; at += sums.length) {
      int count = (int) Math.min(sums.length, to - at);
      a.readValues(at, sums, 0, count);
      b.readValues(at, terms, 0, count);
      Vectors.combine(alpha, terms, 1, sums, 0, count);
      MemorySegment.copy(sums, 0, target, JAVA_DOUBLE, at * Double.BYTES, count);
    }
  }

  /** Takes the instruction set of the C kernels, or null to merge in Java. */
  static Csr merge(Csr a, double alpha, Csr b, @Nullable Isa isa, int threads) {
    Partition ranges = new Partition(a.rows(), row -> a.rowStart(row) + b.rowStart(row), threads);
    try (TwoPassBuilder builder = new TwoPassBuilder(a.rows(), a.cols());
        OffHeap addresses = Addresses.of(a, b)) {
      ranges.run(
          (from, to, _) -> {
            if (isa != null) {
              Abi.st_count_sum(isa.code(), addresses.segment(), from, to, builder.lengths());
            } else {
              mergeInJava(a, alpha, b, from, to, builder, null);
            }
          });
      CsrView target = builder.allocate(true, threads);
      ranges.run(
          (from, to, _) -> {
            Stretch sum = Stretch.of(target).from(target.rowStart(from));
            if (isa != null) {
              Abi.st_add_rows(
                  isa.code(), addresses.segment(), alpha, from, to, sum.columns(), sum.values());
            } else {
              mergeInJava(a, alpha, b, from, to, builder, sum);
            }
          });
      return builder.finish();
    }
  }

  /** Writes some rows one behind the other, or without a place for them sets their lengths. */
  private static void mergeInJava(
      Csr a, double alpha, Csr b, int from, int to, TwoPassBuilder builder, @Nullable Stretch sum) {
    CsrCells left = new CsrCells(a);
    CsrCells right = new CsrCells(b);
    long k = 0;
    for (int row = from; row < to; row++) {
      long start = k;
      long i = left.rowStart(row);
      long j = right.rowStart(row);
      for (long endA = left.rowEnd(row), endB = right.rowEnd(row); i < endA || j < endB; k++) {
        int columnA = i < endA ? left.column(i) : Integer.MAX_VALUE;
        int columnB = j < endB ? right.column(j) : Integer.MAX_VALUE;
        // Adding -0 changes no value, and no sign of a zero.
        double termA = columnA <= columnB ? left.value(i++) : -0.0;
        double termB = columnB <= columnA ? alpha * right.value(j++) : -0.0;
        if (sum != null) {
          sum.columns().setAtIndex(JAVA_INT, k, Math.min(columnA, columnB));
          sum.values().setAtIndex(JAVA_DOUBLE, k, termA + termB);
        }
      }
      if (sum == null) {
        builder.setLength(row, (int) (k - start));
      }
    }
  }
}
