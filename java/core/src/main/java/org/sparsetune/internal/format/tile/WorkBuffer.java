package org.sparsetune.internal.format.tile;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Plans a call's scratch vector: sums of split rows, and copies of x made before the multiply. */
public final class WorkBuffer {
  private final AtomicInteger length = new AtomicInteger();
  private final List<Function<TaskBuilder, List<Task>>> fillers = new ArrayList<>();

  /** Returns where {@code count} entries start, on a cache line. Any thread may call it. */
  public int reserve(int count) {
    int whole = Math.ceilDiv(count, Tile.HEIGHT) * Tile.HEIGHT;
    return length.getAndAccumulate(whole, Math::addExact);
  }

  /** Registers tasks that fill the buffer, to be asked for once all rows are encoded. */
  public void fillWith(Function<TaskBuilder, List<Task>> filler) {
    fillers.add(filler);
  }

  public int length() {
    return length.get();
  }

  /** Returns the tasks that run before all others. */
  public List<Task> firstPhase(TaskBuilder builder) {
    List<Task> tasks = new ArrayList<>();
    for (Function<TaskBuilder, List<Task>> filler : fillers) {
      tasks.addAll(filler.apply(builder));
    }
    return tasks;
  }
}
