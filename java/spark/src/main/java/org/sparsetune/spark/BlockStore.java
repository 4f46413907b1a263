package org.sparsetune.spark;

import java.io.Serializable;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The blocks that this executor holds. */
final class BlockStore {
  private static final Map<Key, Slot> SLOTS = new ConcurrentHashMap<>();

  /** A numbered block of a family, such as a matrix or a preconditioner. */
  record Key(UUID family, int number) implements Serializable {}

  /**
   * Stands for a block in Spark's cache, which closes what it drops. Spark can thus free the block
   * without a task, and dynamic allocation sees that the executor holds data.
   */
  static final class Lease implements AutoCloseable, Serializable {
    private static final long serialVersionUID = 1;

    /** It means nothing on any other executor, to which Spark may move its cache. */
    private final transient @Nullable Key key;

    Lease(Key key) {
      this.key = key;
    }

    @Override
    public void close() {
      if (key != null) {
        release(key);
      }
    }
  }

  /** Has a lock of its own, so that blocks are made side by side, but each only once. */
  private static final class Slot {
    private @Nullable Held block;

    synchronized Held get(Supplier<? extends Held> maker) {
      if (block == null) {
        block = maker.get();
      }
      return block;
    }

    synchronized void release() {
      if (block != null) {
        block.close();
        block = null;
      }
    }
  }

  /** What an executor keeps between jobs. */
  interface Held extends AutoCloseable {
    @Override
    void close();
  }

  private BlockStore() {}

  @SuppressWarnings("unchecked") // a family has one maker
  static <T extends Held> T get(Key key, Supplier<T> maker) {
    return (T) SLOTS.computeIfAbsent(key, _ -> new Slot()).get(maker);
  }

  private static void release(Key key) {
    Slot slot = SLOTS.remove(key);
    if (slot != null) {
      slot.release();
    }
  }

  static int size() {
    return SLOTS.size();
  }
}
