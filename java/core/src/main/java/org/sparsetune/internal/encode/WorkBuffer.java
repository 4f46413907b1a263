package org.sparsetune.internal.encode;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Task;
import org.sparsetune.internal.format.Tile;

/** Plans a call's scratch vector: sums of split rows, and copies of x made before the multiply. */
public final class WorkBuffer {
  private final AtomicInteger length = new AtomicInteger();
  private final List<Supplier<List<Tile>>> packers = new ArrayList<>();

  /** Returns where {@code count} entries start, on a cache line. Any thread may call it. */
  int reserve(int count) {
    int whole = Math.ceilDiv(count, Layout.HEIGHT) * Layout.HEIGHT;
    return length.getAndAccumulate(whole, Math::addExact);
  }

  /** Registers tiles that fill the buffer, to be asked for once all rows are encoded. */
  void fillWith(Supplier<List<Tile>> packer) {
    packers.add(packer);
  }

  int length() {
    return length.get();
  }

  List<Task> packTasks() {
    return packers.stream()
        .flatMap(packer -> packer.get().stream())
        .map(tile -> new Task(0, 0, true, List.of(tile)))
        .toList();
  }
}
