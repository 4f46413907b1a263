package org.sparsetune.internal.backend;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.encode.Partition;
import org.sparsetune.internal.hardware.Caches;
import org.sparsetune.internal.hardware.PrefetchProbe;
import org.sparsetune.internal.library.Isa;
import org.sparsetune.internal.matrix.CsrStorage;
import org.sparsetune.internal.memory.NativeMemory;
import org.sparsetune.internal.memory.OffHeap;
import org.sparsetune.internal.threads.Crew;
import org.sparsetune.internal.threads.Passes;

/**
 * Multiplies several interleaved vectors at once, on the matrix's own arrays. One load brings an
 * entry of every vector, so there is no gather for a layout to save.
 */
public final class ManyVectors implements AutoCloseable {
  /** Short enough not to hold up a garbage collection. */
  private static final int TASK_WORK = 1 << 20;

  private static final int LEAST_WORK_PER_THREAD = 16_000;
  private static final int COPIED_ENTRIES = 1024;

  private final @Nullable Isa isa;
  private final int threads;
  private final boolean scattered;

  /** The last call's aligned copy of x, since fresh pages cost more than the copying. */
  private final AtomicReference<@Nullable OffHeap> spare = new AtomicReference<>();

  /** With {@code scattered}, the matrix reads much of x at random. */
  public ManyVectors(Engine engine, int threads, boolean scattered) {
    isa = engine instanceof NativeEngine(Isa instructionSet) ? instructionSet : null;
    this.threads = threads;
    this.scattered = scattered;
  }

  /** Trusts the lengths. Each row is summed from left to right, with no fused multiply-add. */
  public void multiply(CsrStorage matrix, int count, double[] x, double[] y) {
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
    OffHeap aligned = isWorthAligning(matrix, count) ? align(x, used) : null;
    MemorySegment source =
        aligned == null ? MemorySegment.ofArray(x) : NativeMemory.pointer(aligned, 0);
    Product product = new Product(matrix, count, x, source, y);
    try {
      Crew.SHARED.run(
          (task, _) -> product.multiplyRows(first[task], first[task + 1]),
          0,
          first.length - 1,
          used);
    } finally {
      Reference.reachabilityFence(matrix);
      keep(aligned);
    }
  }

  /** Returns whether the matrix comes from memory, and is most of what does. */
  private static boolean isStreamed(CsrStorage matrix) {
    return matrix.nonzeros() >= 16L * matrix.rows()
        && 12 * matrix.nonzeros() > Caches.current().usableBytes() / 2;
  }

  /**
   * An array starts anywhere in a cache line, so that most loads from it touch two. A copy pays if
   * its lines are read often, or from memory.
   */
  private boolean isWorthAligning(CsrStorage matrix, int count) {
    boolean missesCache =
        scattered
            && (long) matrix.cols() * count * Double.BYTES > Caches.current().usableBytes() / 2;
    return isa != null
        && count % 4 == 0
        && (scattered || isStreamed(matrix))
        && matrix.nonzeros() >= matrix.cols() * (missesCache ? 3L : 32L);
  }

  private OffHeap align(double[] x, int used) {
    long bytes = (long) x.length * Double.BYTES;
    OffHeap old = spare.getAndSet(null);
    if (old != null && old.segment().byteSize() < bytes) {
      old.close();
      old = null;
    }
    OffHeap copy = old == null ? NativeMemory.allocate(bytes) : old;
    new Passes(used).copy(MemorySegment.ofArray(x), copy.segment());
    return copy;
  }

  private void keep(@Nullable OffHeap copy) {
    if (copy != null && !spare.compareAndSet(null, copy)) {
      copy.close();
    }
  }

  @Override
  public void close() {
    OffHeap copy = spare.getAndSet(null);
    if (copy != null) {
      copy.close();
    }
  }

  private final class Product {
    private final CsrStorage matrix;
    private final int count;
    private final int ahead;
    private final double[] x;
    private final MemorySegment source;
    private final double[] y;

    Product(CsrStorage matrix, int count, double[] x, MemorySegment source, double[] y) {
      this.matrix = matrix;
      this.count = count;
      long xBytes = (long) x.length * Double.BYTES;

      ahead =
          isa == null || !scattered || xBytes <= Caches.current().l2Bytes()
              ? 0
              : PrefetchProbe.distanceFor(xBytes);
      this.x = x;
      this.source = source;
      this.y = y;
    }

    void multiplyRows(int from, int to) {

      for (int first = from, end; first < to; first = end) {
        end = isa == null ? to : matrix.contiguousEnd(first, to);
        if (isa != null
            && end > first
            && (matrix.rowStart(end) - matrix.rowStart(first)) * count <= 16L * TASK_WORK) {
          Downcalls.runMany(
              isa.code(),
              matrix.addresses(first),
              end - first,
              count,
              ahead,
              isStreamed(matrix),
              source,
              y,
              (long) first * count);
        } else {
          end = Math.max(end, first + 1); // or one row that runs over the end of a page
          multiplyInJava(first, end);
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
}
