package org.sparsetune.internal.exec;

import java.lang.ref.Reference;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.format.Encoder;
import org.sparsetune.internal.format.TaskList;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.ValueMap;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.matrix.Csr;

/**
 * A matrix that is encoded and ready to multiply. It lends a bounded number of {@link
 * Multiplication}s at once, and so knows when none is under way and it may be freed.
 */
public final class EncodedMatrix implements AutoCloseable {
  private static final int MAX_AT_ONCE = Math.max(4, Runtime.getRuntime().availableProcessors());

  /** What is dropped on closing, so that a closed plan holds no memory. */
  private record Parts(AnyCsr matrix, StoredTasks stored) {}

  private final Kernels kernels;
  private final TaskList list;
  private final String name;
  private final long bytes;
  private volatile @Nullable Parts parts;

  private final Semaphore permits = new Semaphore(MAX_AT_ONCE);
  private final AtomicReferenceArray<@Nullable Multiplication> idle =
      new AtomicReferenceArray<>(MAX_AT_ONCE);
  private volatile boolean closed;

  /** Shares the matrix, and takes over the store. */
  EncodedMatrix(AnyCsr matrix, StoredTasks stored, Kernels kernels, TaskList list, String name) {
    this.kernels = kernels;
    this.list = list;
    this.name = name;
    parts = new Parts(matrix.share(), stored);
    long inPlace = 12 * matrix.nonzeros() + 8L * matrix.rows();
    bytes = stored.bytes() + (list.recipe().strategy().isInPlace() ? inPlace : 0);
  }

  public static EncodedMatrix encode(AnyCsr matrix, Recipe recipe, Kernels kernels) {
    return encode(matrix, recipe, kernels, "the matrix", null);
  }

  /**
   * Encodes a matrix, which it shares.
   *
   * @param name what errors call the matrix
   * @param map if given, it learns what a {@link ValueUpdater} needs
   */
  public static EncodedMatrix encode(
      AnyCsr matrix, Recipe recipe, Kernels kernels, String name, @Nullable ValueMap map) {
    StoredTasks stored = kernels.newStore(matrix.nonzeros());
    try {
      TaskList list = Encoder.encode(matrix, recipe, stored, map);
      stored.seal(list);
      return new EncodedMatrix(matrix, stored, kernels, list, name);
    } catch (RuntimeException | Error e) {
      stored.close();
      throw e;
    }
  }

  public Kernels kernels() {
    return kernels;
  }

  public TaskList tasks() {
    return list;
  }

  public String name() {
    return name;
  }

  /** Returns the bytes of the encoding and of one call's work buffer. */
  public long bytes() {
    return bytes + (long) list.workLength() * kernels.precision().bytes();
  }

  /** Returns the bytes that a multiply must move: the streams, x and y, the work buffer twice. */
  public long trafficBytes() {
    long entries = (long) list.rows() + list.cols() + list.workLength();
    return bytes() + entries * kernels.precision().bytes();
  }

  public boolean isClosed() {
    return closed;
  }

  private Parts parts() {
    Parts open = parts;
    if (open == null) {
      throw closed();
    }
    return open;
  }

  private static IllegalStateException closed() {
    return new IllegalStateException("the plan is closed");
  }

  /** Returns a share of a real matrix, for the caller to close. */
  public Csr shareMatrix() {
    return (Csr) shareValues();
  }

  /** The same for a matrix that may be complex. */
  public AnyCsr shareValues() {
    AnyCsr shared = closed ? null : parts().matrix().tryShare();
    if (shared == null) {
      throw closed();
    }
    return shared;
  }

  /** Returns a real matrix, for a multiplication that is under way. */
  Csr matrix() {
    return (Csr) parts().matrix();
  }

  TaskRunner newRunner() {
    return parts().stored().newRunner(list);
  }

  StoredTasks withoutValues() {
    return parts().stored().withoutValues();
  }

  /** Returns a multiplication for the caller to close. It waits while all are in use. */
  public Multiplication begin() {
    permits.acquireUninterruptibly();
    try {
      if (closed) {
        throw closed();
      }
      for (int i = 0; i < MAX_AT_ONCE; i++) {
        Multiplication waiting = idle.get(i);
        if (waiting != null && idle.compareAndSet(i, waiting, null)) {
          return waiting;
        }
      }
      return new Multiplication(this, name);
    } catch (RuntimeException | Error e) {
      permits.release();
      throw e;
    }
  }

  void giveBack(Multiplication done) {
    try {
      int i = 0;
      while (i < MAX_AT_ONCE && !idle.compareAndSet(i, null, done)) {
        i++;
      }
      if (i == MAX_AT_ONCE) {
        done.free();
      }
    } finally {
      permits.release();
      Reference.reachabilityFence(this);
    }
  }

  /** Refuses new multiplications, waits for those under way, and frees the memory. */
  @Override
  public void close() {
    closed = true;
    permits.acquireUninterruptibly(MAX_AT_ONCE);
    try {
      for (int i = 0; i < MAX_AT_ONCE; i++) {
        Multiplication waiting = idle.getAndSet(i, null);
        if (waiting != null) {
          waiting.free();
        }
      }
      Parts open = parts;
      parts = null;
      if (open != null) {
        open.stored().close();
        open.matrix().close();
      }
    } finally {
      permits.release(MAX_AT_ONCE);
    }
  }
}
