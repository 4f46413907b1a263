package org.sparsetune.internal.exec;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.format.TaskList;
import org.sparsetune.internal.format.tile.ValueMap;
import org.sparsetune.internal.format.tile.ValueReader;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.runtime.Shared;
import org.sparsetune.internal.runtime.Workers;

/** The symbolic half of an encoding. It encodes new values on the same pattern by copying them. */
public final class ValueUpdater extends Shared {
  private final ValueMap map;
  private final StoredTasks indices;
  private final Kernels kernels;
  private final TaskList list;
  private final String name;

  /** Takes over the map with which an open matrix was encoded, and shares that matrix's indices. */
  public ValueUpdater(EncodedMatrix encoded, ValueMap map) {
    this.map = map;
    indices = encoded.withoutValues();
    kernels = encoded.kernels();
    list = encoded.tasks();
    name = encoded.name();
  }

  /** Adds an owner, and returns this updater. */
  public ValueUpdater share() {
    addOwner();
    return this;
  }

  /** Returns null if values differ that the encoding stores once. */
  public @Nullable EncodedMatrix encode(AnyCsr matrix) {
    return map.fits(matrix, list.threads())
        ? new EncodedMatrix(matrix, indices.withValues(list, map, matrix), kernels, list, name)
        : null;
  }

  /** Takes the new values of a tile. */
  interface Refill {
    void accept(int tile, int[] sources, ValueReader values);
  }

  /** Refills each tile on the thread that will run it. */
  static void forEachTile(TaskList list, ValueMap map, AnyCsr matrix, Refill action) {
    ValueReader[] readers = new ValueReader[Workers.members(list.threads())];
    Arrays.setAll(readers, _ -> new ValueReader(matrix, list.recipe().target().precision()));
    Workers.runPhases(
        (task, member) -> {
          for (int tile : list.tasks().get(task).tiles()) {
            action.accept(tile, map.sources(tile, readers[member]), readers[member]);
          }
        },
        list.phases(),
        list.threads());
  }

  @Override
  protected void free() {
    map.close();
    indices.close();
  }
}
