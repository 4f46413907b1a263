package org.sparsetune.internal.exec;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.sparsetune.internal.format.TaskList;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.format.tile.ValueMap;
import org.sparsetune.internal.format.tile.ValueReader;
import org.sparsetune.internal.matrix.AnyCsr;

/** Tasks on the heap, for the Java kernels. */
final class JavaTasks implements StoredTasks {
  private static final double[] NO_VALUES = {};

  private final JavaKernels kernels;
  private final Map<Integer, JavaTile> tiles = new ConcurrentHashMap<>();

  /** How many values each tile has, also in a store without them. */
  private final Map<Integer, Integer> slots;

  private JavaTile[][] tasks = {};

  JavaTasks(JavaKernels kernels) {
    this(kernels, new ConcurrentHashMap<>());
  }

  private JavaTasks(JavaKernels kernels, Map<Integer, Integer> slots) {
    this.kernels = kernels;
    this.slots = slots;
  }

  @Override
  public void store(int first, List<Tile> run, ValueReader reader) {
    for (int t = 0; t < run.size(); t++) {
      Tile tile = run.get(t);
      slots.put(first + t, tile.slots());
      tiles.put(
          first + t,
          new JavaTile(
              tile.layout(),
              requireNonNull(kernels.byName().get(tile.layout().kernel())),
              tile.flags(),
              tile.count(),
              tile.row(),
              tile.column(),
              tile.block(),
              tile.codes(),
              Arrays.copyOf(tile.index(), tile.indexSize()),
              reader.read(tile.sources(), tile.slots())));
    }
  }

  @Override
  public void seal(TaskList list) {
    tasks = new JavaTile[list.tasks().size()][];
    Arrays.setAll(
        tasks, t -> list.tasks().get(t).tiles().stream().map(tiles::get).toArray(JavaTile[]::new));
  }

  @Override
  public long bytes() {
    long bytes = 0;
    for (JavaTile tile : tiles.values()) {
      bytes +=
          (long) tile.index().length * Integer.BYTES + (long) tile.values().length * Double.BYTES;
    }
    return bytes;
  }

  @Override
  public StoredTasks withoutValues() {
    JavaTasks copy = new JavaTasks(kernels, slots);
    tiles.forEach((number, tile) -> copy.tiles.put(number, tile.withValues(NO_VALUES)));
    return copy;
  }

  @Override
  public StoredTasks withValues(TaskList list, ValueMap map, AnyCsr matrix) {
    JavaTasks copy = new JavaTasks(kernels, slots);
    ValueUpdater.forEachTile(
        list,
        map,
        matrix,
        (number, sources, reader) -> {
          double[] own = reader.read(sources, requireNonNull(slots.get(number)));
          copy.tiles.put(number, requireNonNull(tiles.get(number)).withValues(own));
        });
    copy.seal(list);
    return copy;
  }

  @Override
  public TaskRunner newRunner(TaskList list) {
    return new JavaRunner(tasks, list);
  }

  @Override
  public void close() {} // the collector frees the heap
}
