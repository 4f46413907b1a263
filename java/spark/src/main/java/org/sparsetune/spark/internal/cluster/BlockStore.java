package org.sparsetune.spark.internal.cluster;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The blocks that this executor holds. */
public final class BlockStore {
  private static final Map<Key, Slot> SLOTS = new ConcurrentHashMap<>();

  /** A numbered block of a family, such as a matrix or a preconditioner. */
  record Key(UUID family, int number) {}

  /** What an executor keeps between jobs. */
  public interface Held extends AutoCloseable {
    @Override
    void close();
  }

  /**
   * Stands for a block in Spark's cache, which closes what it drops. Spark can thus free the block
   * without a task, and dynamic allocation sees that the executor holds data. Only a block's newest
   * lease frees it.
   */
  static final class Lease implements AutoCloseable, Serializable {
    private static final long serialVersionUID = 1;

    /** It means nothing on any other executor, to which Spark may move its cache. */
    private final transient @Nullable Key key;

    private final int generation;

    Lease(Key key, int generation) {
      this.key = key;
      this.generation = generation;
    }

    /** Returns the block, and makes it if this executor lacks it. */
    @SuppressWarnings("unchecked") // a family has one maker
    <T extends Held> T block(Supplier<T> maker) {
      return (T) renew(requireNonNull(key), generation).get(maker);
    }

    @Override
    public void close() {
      Slot slot = key == null ? null : SLOTS.get(key);
      if (slot != null && slot.generation == generation && SLOTS.remove(key, slot)) {
        slot.home.release();
      }
    }
  }

  private record Slot(Home home, int generation) {}

  /** Has a lock of its own, so that blocks are made side by side, but each only once. */
  private static final class Home {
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

  private BlockStore() {}

  private static Home renew(Key key, int generation) {
    return SLOTS.merge(
            key,
            new Slot(new Home(), generation),
            (held, _) -> new Slot(held.home, Math.max(held.generation, generation)))
        .home;
  }

  public static int size() {
    return SLOTS.size();
  }
}
