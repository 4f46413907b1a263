package org.sparsetune.internal.backend;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.bindings.st_task;
import org.sparsetune.internal.bindings.st_tile;
import org.sparsetune.internal.format.Schedule;
import org.sparsetune.internal.format.Task;
import org.sparsetune.internal.library.Isa;
import org.sparsetune.internal.memory.NativeMemory;
import org.sparsetune.internal.memory.OffHeap;
import org.sparsetune.internal.threads.Crew;

/** Tasks off the heap, as the C kernels read them. */
final class NativeProgram implements Program {
  private static final long TILE_BYTES = st_tile.sizeof();
  private static final long TASK_BYTES = st_task.sizeof();

  /** A task whose memory starts with its tiles' headers, and ends with all values. */
  private record Stored(
      MemorySegment memory, long valuesStart, int tileCount, int row, int rows, boolean toWork) {
    MemorySegment values() {
      return memory.asSlice(valuesStart);
    }
  }

  final Isa isa;
  final Schedule schedule;

  /** A pointer to each {@code st_task}. They lie in one array. */
  MemorySegment[] tasks = {};

  private final List<OffHeap> blocks = new ArrayList<>();
  private final Map<Integer, Stored> stored = new HashMap<>();
  private long bytes;

  /** In a template: the memory of a closed copy. Fresh pages would cost more than the pouring. */
  private final AtomicReference<@Nullable OffHeap> spare = new AtomicReference<>();

  /** In a poured copy: its template's {@code spare}. */
  private @Nullable AtomicReference<@Nullable OffHeap> home;

  NativeProgram(Isa isa, Schedule schedule) {
    this.isa = isa;
    this.schedule = schedule;
  }

  @Override
  public void store(Task[] batch, int first, int stride, int threads) {
    if (batch.length == 0) {
      return;
    }
    NativeTile[][] tiles = new NativeTile[batch.length][];
    Crew.SHARED.run((i, _) -> tiles[i] = NativeTile.of(batch[i], isa), 0, batch.length, threads);
    long[] start = new long[batch.length + 1];
    for (int i = 0; i < batch.length; i++) {
      start[i + 1] = start[i] + bytesOf(tiles[i]);
    }
    MemorySegment block = allocate(start[batch.length]).segment();
    Crew.SHARED.run((i, _) -> write(tiles[i], block.asSlice(start[i])), 0, batch.length, threads);
    for (int i = 0; i < batch.length; i++) {
      Task task = batch[i];
      MemorySegment memory = block.asSlice(start[i], start[i + 1] - start[i]);
      stored.put(
          first + i * stride,
          new Stored(
              memory,
              valuesStart(tiles[i]),
              tiles[i].length,
              task.row(),
              task.rows(),
              task.toWork()));
    }
  }

  private static long bytesOf(NativeTile[] tiles) {
    return valuesStart(tiles)
        + Stream.of(tiles).mapToLong(tile -> OffHeap.align(tile.valueBytes())).sum();
  }

  private static long valuesStart(NativeTile[] tiles) {
    return OffHeap.align(tiles.length * TILE_BYTES)
        + Stream.of(tiles).mapToLong(tile -> OffHeap.align(tile.indexBytes())).sum();
  }

  /** Lays out the headers, then all indices, then all values: two unbroken streams to prefetch. */
  private static void write(NativeTile[] tiles, MemorySegment to) {
    long index = OffHeap.align(tiles.length * TILE_BYTES);
    long values = valuesStart(tiles);
    for (int t = 0; t < tiles.length; t++) {
      NativeTile tile = tiles[t];
      tile.write(
          to.asSlice(t * TILE_BYTES, TILE_BYTES),
          to.asSlice(index, tile.indexBytes()),
          to.asSlice(values, tile.valueBytes()));
      index += OffHeap.align(tile.indexBytes());
      values += OffHeap.align(tile.valueBytes());
    }
  }

  private OffHeap allocate(long size) {
    return own(NativeMemory.allocate(size));
  }

  private OffHeap own(OffHeap block) {
    blocks.add(block);
    bytes += block.segment().byteSize();
    return block;
  }

  @Override
  public void seal(int taskCount) {
    OffHeap array = allocate(taskCount * TASK_BYTES);
    tasks = new MemorySegment[taskCount];
    for (int t = 0; t < taskCount; t++) {
      Stored task = requireNonNull(stored.get(t));
      MemorySegment struct = array.segment().asSlice(t * TASK_BYTES, TASK_BYTES);
      struct.set(JAVA_LONG, st_task.tiles$offset(), task.memory().address());
      st_task.tile_count(struct, task.tileCount());
      st_task.row(struct, task.row());
      st_task.rows(struct, task.rows());
      st_task.to_work(struct, task.toWork() ? 1 : 0);
      tasks[t] = NativeMemory.pointer(array, t * TASK_BYTES);
    }
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public Program poured(double[] values, int threads) {
    NativeProgram copy = new NativeProgram(isa, schedule);
    copy.home = spare;
    OffHeap reused = spare.getAndSet(null);
    OffHeap block =
        copy.own(
            reused != null
                ? reused
                : NativeMemory.allocate(
                    stored.values().stream().mapToLong(task -> task.memory().byteSize()).sum()));
    MemorySegment rest = block.segment();
    for (int t = 0; t < tasks.length; t++) {
      Stored task = requireNonNull(stored.get(t));
      MemorySegment memory = rest.asSlice(0, task.memory().byteSize());
      rest = rest.asSlice(memory.byteSize());
      copy.stored.put(
          t,
          new Stored(
              memory,
              task.valuesStart(),
              task.tileCount(),
              task.row(),
              task.rows(),
              task.toWork()));
    }
    Crew.SHARED.run(
        (t, _) -> {
          Stored task = requireNonNull(stored.get(t));
          MemorySegment to = requireNonNull(copy.stored.get(t)).memory();
          if (reused == null) {
            copyStructure(task, to);
          }
          pour(task.values(), values, to.asSlice(task.valuesStart()));
        },
        0,
        tasks.length,
        threads);
    copy.seal(tasks.length);
    return copy;
  }

  private static void copyStructure(Stored task, MemorySegment to) {
    MemorySegment from = task.memory();
    MemorySegment.copy(from, 0, to, 0, task.valuesStart());
    for (int t = 0; t < task.tileCount(); t++) {
      for (long field : new long[] {st_tile.index$offset(), st_tile.values$offset()}) {
        long at = t * TILE_BYTES + field;
        to.set(JAVA_LONG, at, from.get(JAVA_LONG, at) - from.address() + to.address());
      }
    }
  }

  private static void pour(MemorySegment marks, double[] values, MemorySegment to) {
    int slots = Math.toIntExact(marks.byteSize() / Double.BYTES);
    for (int slot = 0; slot < slots; slot++) {
      to.setAtIndex(
          JAVA_DOUBLE_UNALIGNED,
          slot,
          Template.pour(marks.getAtIndex(JAVA_DOUBLE_UNALIGNED, slot), values));
    }
  }

  @Override
  public void drain(Program poured, double[] values) {
    stored.forEach(
        (t, task) -> {
          MemorySegment filled = requireNonNull(((NativeProgram) poured).stored.get(t)).values();
          Template.drain(task.values().toArray(JAVA_DOUBLE), filled.toArray(JAVA_DOUBLE), values);
        });
  }

  @Override
  public Call newCall(Outline outline) {
    return new NativeCall(this, outline);
  }

  @Override
  public void close() {
    if (home != null && home.compareAndSet(null, blocks.getFirst())) {
      blocks.removeFirst();
    }
    home = null;
    blocks.forEach(OffHeap::close);
    blocks.clear();
  }
}
