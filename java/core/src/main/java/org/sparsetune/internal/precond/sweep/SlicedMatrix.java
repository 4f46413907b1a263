package org.sparsetune.internal.precond.sweep;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.Job;
import org.sparsetune.internal.runtime.StreamPool;
import org.sparsetune.internal.runtime.Workers;

/**
 * A matrix whose rows are in a {@link SweepOrder}, in slices of eight. Unlike a plan it is encoded
 * in one pass with no tuning, and a triangle of it can overwrite x as it goes. Its owner must keep
 * it open and reachable during a call.
 */
public final class SlicedMatrix implements AutoCloseable {
  /** Where the entries are. A triangle leaves out the diagonal. */
  enum Shape {
    GENERAL,
    LOWER,
    UPPER
  }

  /** One thread's buffers for encoding. */
  static final class Buffers {
    final RowPanel rows = new RowPanel();
    final SliceStreams streams = new SliceStreams();
    final NativeChunk.Writer writer = new NativeChunk.Writer();
  }

  private final SweepOrder order;
  private final Shape shape;
  private final Arithmetic arithmetic;
  private final long expectedBytes;
  private final StreamPool pool = new StreamPool();
  private final StoredChunk[] chunks;
  private @Nullable DenseVector diagonal;

  /** Makes an empty matrix. Each chunk must be {@link #put} before it is used. */
  SlicedMatrix(SweepOrder order, Shape shape, Arithmetic arithmetic, long expectedEntries) {
    this.order = order;
    this.shape = shape;
    this.arithmetic = arithmetic;
    expectedBytes = expectedEntries * (Integer.BYTES + arithmetic.precision().bytes());
    chunks = new StoredChunk[order.chunks.size()];
  }

  void put(int number, RowPanel rows, Buffers buffers) {
    buffers.streams.encode(rows, rows.first, rows.first + rows.rows, null, shape);
    store(number, buffers);
  }

  /** Keeps the chunk that the buffers' streams hold. */
  void store(int number, Buffers buffers) {
    Isa isa = arithmetic.isa();
    chunks[number] =
        isa == null
            ? new JavaChunk(buffers.streams)
            : buffers.writer.write(
                buffers.streams, isa, arithmetic.precision(), pool, expectedBytes);
  }

  /** Gives a triangle a diagonal that counts in its products, but not in its substitution. */
  public void addToProducts(@Nullable DenseVector entries) {
    diagonal = entries;
  }

  /** Sets y = plus - minus + A x, where y is not x. */
  public void multiply(DenseVector plus, DenseVector minus, DenseVector x, DenseVector y) {
    Workers.run((c, _) -> multiply(c, plus, minus, x, y), 0, chunks.length, arithmetic.threads());
  }

  private void multiply(
      int number, DenseVector plus, DenseVector minus, DenseVector x, DenseVector y) {
    chunks[number].run(plus, minus, x, y);
    if (diagonal != null) {
      SweepOrder.Chunk chunk = order.chunks.get(number);
      y.addProduct(diagonal, x, chunk.place(), chunk.place() + chunk.rows());
    }
  }

  private void run(int chunk, DenseVector plus, DenseVector x, DenseVector y) {
    chunks[chunk].run(plus, DenseVector.NONE, x, y);
  }

  /** Solves x = b + A x for a triangle A, by substitution. The two vectors may be one. */
  public void solve(DenseVector b, DenseVector x) {
    sweep((c, _) -> run(c, b, x, x));
  }

  /** Solves x = b + Aᵀ x in place, for a lower triangle A whose order is mirrored. */
  public void solveTransposed(DenseVector x) {
    order.backwards((c, _) -> chunks[c].runTransposed(x), arithmetic.threads());
  }

  /**
   * Sets t = b + B x, where B is the other triangle, and then solves x = t + A x. That is a sweep
   * of Gauss-Seidel. Both steps go chunk by chunk, while that part of t and x is in the cache.
   */
  public void sweep(SlicedMatrix other, DenseVector b, DenseVector t, DenseVector x) {
    sweep(
        (c, _) -> {
          other.multiply(c, b, DenseVector.NONE, x, t);
          run(c, t, x, x);
        });
  }

  private void sweep(Job job) {
    if (shape == Shape.LOWER) {
      order.forwards(job, arithmetic.threads());
    } else {
      order.backwards(job, arithmetic.threads());
    }
  }

  @Override
  public void close() {
    pool.close();
  }
}
