package org.sparsetune.internal.format.csr;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.IndexCode;
import org.sparsetune.internal.format.tile.Layout;
import org.sparsetune.internal.format.tile.Strategy;
import org.sparsetune.internal.format.tile.Streams;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.format.tile.WorkBuffer;
import org.sparsetune.internal.matrix.Csr;

/** Plain CSR on the matrix's own arrays, which the plan must then keep. Nothing is encoded. */
public record InPlaceStrategy() implements Strategy {
  @Override
  public String label() {
    return "CSR in place";
  }

  @Override
  public Layout needs() {
    return CsrLayout.IN_PLACE;
  }

  @Override
  public boolean isPlainCsr() {
    return true;
  }

  @Override
  public boolean isInPlace() {
    return true;
  }

  @Override
  public Function<TaskBuilder, RangeEncoder> prepare(Csr matrix, Target target, WorkBuffer work) {
    return task -> (from, to) -> emit(matrix, from, to, task);
  }

  private static void emit(Csr matrix, int from, int to, TaskBuilder task) {
    Streams streams = new Streams();
    int flags = task.target().ordered() ? 0 : Tile.UNROLL;
    for (int first = from, end; first < to; first = end + 1) {
      end = Math.min(to, task.nextSplitRow(first));
      int[] view = MemorySegment.ofArray(matrix.view().addresses(first)).toArray(JAVA_INT);
      IntStream.of(view).forEach(streams::addIndex);
      streams.count = end - first;
      streams.entries = (int) (matrix.rowStart(end) - matrix.rowStart(first));
      task.emit(streams.take(CsrLayout.IN_PLACE, IndexCode.I32, flags, first - from, 0, 0, 0));
      if (end < to) {
        Entries empty = new Entries(); // a split row starts from 0
        empty.endRow(end - from);
        task.emit(CsrStrategy.PLAIN.tile(empty, 0, 1, 0));
      }
    }
  }
}
