package org.sparsetune.spark;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The tuned blocks that this executor holds, by matrix and number. */
final class BlockStore {
  private static final Map<UUID, Map<Integer, Slot>> MATRICES = new ConcurrentHashMap<>();

  /** Has a lock of its own, so that blocks are tuned side by side, but each only once. */
  private static final class Slot {
    private @Nullable TunedBlock block;

    synchronized TunedBlock get(Supplier<TunedBlock> maker) {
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

  static TunedBlock get(UUID matrix, int number, Supplier<TunedBlock> maker) {
    return MATRICES
        .computeIfAbsent(matrix, _ -> new ConcurrentHashMap<>())
        .computeIfAbsent(number, _ -> new Slot())
        .get(maker);
  }

  static void release(UUID matrix) {
    Map<Integer, Slot> slots = MATRICES.remove(matrix);
    if (slots != null) {
      slots.values().forEach(Slot::release);
    }
  }

  static int size() {
    return MATRICES.values().stream().mapToInt(Map::size).sum();
  }
}
