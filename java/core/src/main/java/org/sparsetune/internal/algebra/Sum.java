package org.sparsetune.internal.algebra;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.IntToLongFunction;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.matrix.TwoPassBuilder;
import org.sparsetune.internal.runtime.Workers;

/**
 * A + alpha B, on the union of both patterns.
 *
 * <p>The threads take short ranges of rows in turn. Each merges its range in the cache, learns from
 * the range before where the result belongs, and writes it there. So one pass is enough.
 */
public final class Sum {
  private static final int RANGE_WORK = 1 << 12;
  private static final long UNKNOWN = -1;

  private final CsrCells a;
  private final double alpha;
  private final CsrCells b;
  private final int[] firstRow;
  private final AtomicInteger taken = new AtomicInteger();

  /** Where each range starts in the result, plus 1, or 0 until that is known. */
  private final AtomicLongArray starts;

  private volatile boolean failed;

  private Sum(Csr a, double alpha, Csr b) {
    this.a = new CsrCells(a);
    this.alpha = alpha;
    this.b = new CsrCells(b);
    IntToLongFunction workBefore = row -> a.rowStart(row) + b.rowStart(row) + row;
    int ranges = Math.toIntExact(workBefore.applyAsLong(a.rows()) / RANGE_WORK + 1);
    firstRow = Partition.cut(a.rows(), workBefore, ranges, range -> (long) range * RANGE_WORK, 1);
    starts = new AtomicLongArray(ranges + 1);
    starts.set(0, 1);
  }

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
    try (TwoPassBuilder builder = new TwoPassBuilder(a.rows(), a.cols())) {
      Sum sum = new Sum(a, alpha, b);
      CsrView target = builder.allocateAtMost(a.nonzeros() + b.nonzeros());
      int used = Workers.threadsFor(sum.firstRow.length - 1, 4, Workers.members(threads));
      Workers.run((_, _) -> sum.mergeRanges(builder, target), 0, used, used);
      return builder.finishEarly(threads);
    }
  }

  private static void addValues(
      CsrView a, double alpha, CsrView b, long from, long to, MemorySegment target) {
    double[] sums = new double[(int) Math.min(RANGE_WORK / 4, to - from)];
    double[] terms = new double[sums.length];
    for (long at = from; at < to; at += sums.length) {
      int count = (int) Math.min(sums.length, to - at);
      a.readValues(at, sums, 0, count);
      b.readValues(at, terms, 0, count);
      Vectors.combine(alpha, terms, 1, sums, 0, count);
      MemorySegment.copy(sums, 0, target, JAVA_DOUBLE, at * Double.BYTES, count);
    }
  }

  private void mergeRanges(TwoPassBuilder builder, CsrView target) {

    RowPanel sum = new RowPanel();
    try {
      for (int range; !failed && (range = taken.getAndIncrement()) < firstRow.length - 1; ) {
        merge(firstRow[range], firstRow[range + 1], sum);
        long start = awaitStart(range);
        if (start != UNKNOWN) {
          starts.set(range + 1, start + sum.entries() + 1);
          builder.setLengths(sum);
          sum.write(target, start);
        }
      }
    } catch (RuntimeException | Error e) {
      failed = true;
      throw e;
    }
  }

  /** The range before was taken earlier, by a thread that is at work on it. */
  private long awaitStart(int range) {
    for (int spins = 0; starts.get(range) == 0 && !failed; ) {
      spins = Workers.pause(spins);
    }
    return starts.get(range) - 1;
  }

  private void merge(int from, int to, RowPanel sum) {
    sum.clear(from);
    sum.reserve(
        to - from,
        Math.toIntExact(a.rowStart(to) - a.rowStart(from) + b.rowStart(to) - b.rowStart(from)));
    sum.rows = to - from;
    for (int i = 0; i < sum.rows; i++) {
      sum.start[i + 1] = mergeRow(from + i, sum.columns, sum.values, sum.start[i]);
    }
  }

  /** Writes a row from a place on, and returns where it ends. */
  private int mergeRow(int row, int[] columns, double[] values, int k) {
    long i = a.rowStart(row);
    long j = b.rowStart(row);
    for (long endA = a.rowEnd(row), endB = b.rowEnd(row); i < endA || j < endB; k++) {
      int columnA = i < endA ? a.column(i) : Integer.MAX_VALUE;
      int columnB = j < endB ? b.column(j) : Integer.MAX_VALUE;
      // Adding -0 changes no value, and no sign of a zero.
      double termA = columnA <= columnB ? a.value(i++) : -0.0;
      double termB = columnB <= columnA ? alpha * b.value(j++) : -0.0;
      columns[k] = Math.min(columnA, columnB);
      values[k] = termA + termB;
    }
    return k;
  }
}
