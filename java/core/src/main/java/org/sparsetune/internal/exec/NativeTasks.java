package org.sparsetune.internal.exec;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.sparsetune.internal.bindings.st_task;
import org.sparsetune.internal.bindings.st_tile;
import org.sparsetune.internal.format.TaskList;
import org.sparsetune.internal.format.tile.PackedTile;
import org.sparsetune.internal.format.tile.Task;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.format.tile.ValueMap;
import org.sparsetune.internal.format.tile.ValueReader;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.runtime.OffHeap;
import org.sparsetune.internal.runtime.StreamPool;

/**
 * Tasks off the heap, as the C kernels read them. A task's indices lie side by side, and so do its
 * values: two unbroken streams to prefetch. Encodings of new values share the indices.
 */
final class NativeTasks implements StoredTasks {
  private static final long TILE_BYTES = st_tile.sizeof();
  static final long TASK_BYTES = st_task.sizeof();

  final NativeKernels kernels;
  private final long nonzeros;
  private final StreamPool indices;
  private final Map<Integer, NativeTile> tiles;
  private final StreamPool values = new StreamPool();
  private final Map<Integer, MemorySegment> valueStreams = new ConcurrentHashMap<>();

  /** Every {@code st_task}, and then every {@code st_tile}. */
  private final OffHeap headers = OffHeap.allocate(0);

  NativeTasks(
      NativeKernels kernels, long nonzeros, StreamPool indices, Map<Integer, NativeTile> tiles) {
    this.kernels = kernels;
    this.nonzeros = nonzeros;
    this.indices = indices;
    this.tiles = tiles;
  }

  @Override
  public void store(int first, List<Tile> run, ValueReader reader) {
    List<PackedTile> packed = new ArrayList<>();
    long indexBytes = 0;
    long valueBytes = 0;
    long entries = 0;
    for (Tile tile : run) {
      packed.add(new PackedTile(tile, reader, kernels.precision()));
      indexBytes += OffHeap.align(packed.getLast().indexBytes());
      valueBytes += OffHeap.align(packed.getLast().valueBytes());
      entries += tile.entries();
    }
    // The other tiles are expected to be like these.
    double runs = entries == 0 ? 0 : (double) nonzeros / entries;
    MemorySegment index = indices.allocate(indexBytes, (long) (indexBytes * runs));
    MemorySegment stream = values.allocate(valueBytes, (long) (valueBytes * runs));
    for (int t = 0; t < run.size(); t++) {
      PackedTile tile = packed.get(t);
      tile.writeIndex(index);
      tiles.put(first + t, NativeTile.of(run.get(t), tile, index.address()));
      valueStreams.put(first + t, stream.asSlice(0, tile.valueBytes()));
      writeValues(first + t, run.get(t).sources(), reader);
      index = index.asSlice(OffHeap.align(tile.indexBytes()));
      stream = stream.asSlice(OffHeap.align(tile.valueBytes()));
    }
  }

  private NativeTile tile(int number) {
    return requireNonNull(tiles.get(number));
  }

  private void writeValues(int tile, int[] sources, ValueReader reader) {
    reader.write(sources, tile(tile).stored(), requireNonNull(valueStreams.get(tile)));
  }

  @Override
  public void seal(TaskList list) {
    indices.trim();
    values.trim();
    long at = list.tasks().size() * TASK_BYTES;
    long tileCount = 0;
    for (Task task : list.tasks()) {
      tileCount += task.tiles().size();
    }
    headers.resize(at + tileCount * TILE_BYTES);
    MemorySegment memory = headers.segment();
    for (int t = 0; t < list.tasks().size(); t++) {
      Task task = list.tasks().get(t);
      MemorySegment struct = memory.asSlice(t * TASK_BYTES, TASK_BYTES);
      struct.set(JAVA_LONG, st_task.tiles$offset(), memory.address() + at);
      st_task.tile_count(struct, task.tiles().size());
      st_task.row(struct, task.row());
      st_task.rows(struct, task.rows());
      st_task.to_work(struct, task.toWork() ? 1 : 0);
      for (int number : task.tiles()) {
        tile(number)
            .write(memory.asSlice(at), requireNonNull(valueStreams.get(number)).address(), task);
        at += TILE_BYTES;
      }
    }
    valueStreams.clear();
  }

  /** Returns a pointer to an {@code st_task}, which costs a downcall no reference count. */
  MemorySegment task(int number) {
    return MemorySegment.ofAddress(headers.segment().address() + number * TASK_BYTES);
  }

  @Override
  public long bytes() {
    return indices.bytes() + values.bytes() + headers.bytes();
  }

  @Override
  public NativeTasks withoutValues() {
    return new NativeTasks(kernels, nonzeros, indices.share(), tiles);
  }

  @Override
  public StoredTasks withValues(TaskList list, ValueMap map, AnyCsr matrix) {
    NativeTasks copy = withoutValues();
    try {
      copy.allocateValues(list);
      ValueUpdater.forEachTile(list, map, matrix, copy::writeValues);
      copy.seal(list);
      return copy;
    } catch (RuntimeException | Error e) {
      copy.close();
      throw e;
    }
  }

  private void allocateValues(TaskList list) {
    long bytes = 0;
    for (NativeTile tile : tiles.values()) {
      bytes += OffHeap.align(tile.valueBytes());
    }
    MemorySegment rest = values.allocate(bytes, 0);
    for (Task task : list.multiplyTasks()) {
      for (int number : task.tiles()) {
        valueStreams.put(number, rest.asSlice(0, tile(number).valueBytes()));
        rest = rest.asSlice(OffHeap.align(tile(number).valueBytes()));
      }
    }
  }

  @Override
  public TaskRunner newRunner(TaskList list) {
    return new NativeRunner(this, list);
  }

  @Override
  public void close() {
    indices.close();
    values.close();
    headers.close();
  }
}
