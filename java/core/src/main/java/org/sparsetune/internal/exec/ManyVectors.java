package org.sparsetune.internal.exec;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.dense.ViewPasses;
import org.sparsetune.internal.format.TaskList;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.TaskCuts;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.runtime.Caches;
import org.sparsetune.internal.runtime.Downcalls;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.OffHeap;
import org.sparsetune.internal.runtime.PrefetchProbe;
import org.sparsetune.internal.runtime.Workers;

/**
 * Multiplies several interleaved vectors at once, on the matrix's own arrays. One load brings an
 * entry of every vector, so there is no gather for a layout to save. Each row is summed from left
 * to right, with no fused multiply-add. One multiply runs at a time.
 */
final class ManyVectors implements AutoCloseable {
  /** In entries times vectors. It is short enough not to hold up a garbage collection. */
  private static final int TASK_WORK = 1 << 20;

  private static final int MAX_CRITICAL_WORK = 16 * TASK_WORK;
  private static final int MIN_TASK_ENTRIES = 1024;
  private static final int MIN_WORK_PER_THREAD = 16_000;

  /** From this mean row length, two tuned multiplies repay taking the vectors apart. */
  private static final int LONG_ROW = 20;

  private static final double MIN_SCATTER = 0.05;

  private static final class Linked {
    static final MethodHandle ROWS =
        Downcalls.critical(Abi.st_run_many$address(), Abi.st_run_many$descriptor());
  }

  private final Csr matrix;
  private final TaskList list;
  private final Precision precision;
  private final @Nullable Isa isa;

  /** Whether several vectors at once are read at random from beyond the near caches. */
  private final boolean scattered;

  /** The last multiply's aligned copy of x, since fresh pages cost more than the copying. */
  private final OffHeap alignedBlock = OffHeap.allocate(0);

  private final DenseVector aligned = new DenseVector("x");

  ManyVectors(EncodedMatrix encoded) {
    matrix = encoded.matrix();
    list = encoded.tasks();
    precision = list.recipe().target().precision();
    isa =
        encoded.kernels() instanceof NativeKernels(Isa set, Precision kernels)
                && kernels == precision
            ? set
            : null;
    Caches caches = Caches.current();
    long reach = caches.l2Bytes() / 4 / caches.lineBytes();
    scattered = new Sample(matrix, list.threads()).scatteredShare(reach) >= MIN_SCATTER;
  }

  /** Returns whether this beats multiplying one vector after the other in the tuned format. */
  boolean isFaster(int count) {
    return count > 2 || (count == 2 && matrix.nonzeros() < (long) LONG_ROW * matrix.rows());
  }

  /** Trusts the lengths. */
  void multiply(int count, DenseVector x, DenseVector y, ViewPasses passes) {
    long work = (matrix.nonzeros() + matrix.rows()) * count;
    int threads = Math.clamp(work / MIN_WORK_PER_THREAD, 1, list.threads());
    int[] first =
        TaskCuts.cut(
            matrix.rows(),
            row -> matrix.rowStart(row) + (long) Target.ROW_WORK * row,
            Math.max(MIN_TASK_ENTRIES, TASK_WORK / count),
            threads,
            1,
            0);
    long xBytes = x.length() * precision.bytes();
    int ahead =
        isa == null || !scattered || xBytes <= Caches.current().l2Bytes()
            ? 0
            : PrefetchProbe.distanceFor(xBytes);
    long bytes = 12 * matrix.nonzeros() + xBytes + y.length() * precision.bytes();
    boolean streamed = bytes > Caches.current().usableBytes() / 2;
    MemorySegment source = isWorthAligning(xBytes) ? align(x, passes) : x.whole();
    Workers.run(
        (task, _) -> {
          int from = first[task];
          int to = first[task + 1];
          long entries = matrix.rowStart(to) - matrix.rowStart(from);
          if (isa == null || entries * count > MAX_CRITICAL_WORK) {
            multiplyInJava(from, to, count, x, y);
          } else if (from < to) {
            multiplyInC(isa, from, to, count, ahead, streamed, source, y.whole());
          }
        },
        0,
        first.length - 1,
        threads);
  }

  /**
   * An array starts anywhere in a cache line and lies on small pages, so that a random read from a
   * large one misses two lines and the TLB. A copy has neither flaw.
   */
  private boolean isWorthAligning(long xBytes) {
    return isa != null
        && scattered
        && xBytes > Caches.current().usableBytes() / 4
        && matrix.nonzeros() >= 3L * matrix.cols();
  }

  private MemorySegment align(DenseVector x, ViewPasses passes) {
    long bytes = x.length() * precision.bytes();
    if (alignedBlock.bytes() < bytes) {
      alignedBlock.resize(0);
      alignedBlock.resize(bytes);
    }
    passes.copy(x, aligned.wrap(alignedBlock.segment().asSlice(0, bytes), precision));
    return aligned.whole();
  }

  private void multiplyInC(
      Isa set,
      int from,
      int to,
      int count,
      int ahead,
      boolean streamed,
      MemorySegment x,
      MemorySegment y) {
    MemorySegment view = MemorySegment.ofArray(matrix.view().addresses(0));
    try {
      Linked.ROWS.invokeExact(
          set.code(),
          precision.code(),
          view,
          from,
          to,
          count,
          ahead,
          Boolean.compare(streamed, false),
          x,
          y);
    } catch (Throwable e) {
      throw Downcalls.unchecked(e);
    }
  }

  private void multiplyInJava(int from, int to, int count, DenseVector x, DenseVector y) {
    CsrView rows = matrix.view();
    double[] doubles = x.doubles();
    double[] sums = new double[count];
    for (int row = from; row < to; row++) {
      Arrays.fill(sums, 0);
      for (long k = rows.rowStart(row), end = rows.rowStart(row + 1); k < end; k++) {
        double value = precision.round(rows.value(k));
        int first = rows.column(k) * count;
        for (int v = 0; v < count; v++) {
          sums[v] += value * (doubles != null ? doubles[first + v] : x.get(first + v));
        }
      }
      for (int v = 0; v < count; v++) {
        y.set(row * count + v, sums[v]);
      }
    }
  }

  @Override
  public void close() {
    alignedBlock.close();
  }
}
