package org.sparsetune.internal.format.mirrored;

import java.util.List;
import java.util.function.Function;
import org.sparsetune.internal.format.tile.Layout;
import org.sparsetune.internal.format.tile.Strategy;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.WorkBuffer;
import org.sparsetune.internal.matrix.Csr;

/**
 * Encodes a {@link MirroredDiagonalFormat}. Pairs that couple two tasks are stored in both.
 *
 * @param distances of the chosen diagonals from the main one, positive and descending
 */
record MirroredDiagonalStrategy(List<Integer> distances) implements Strategy {

  @Override
  public String label() {
    return "symmetric diagonals";
  }

  @Override
  public Layout needs() {
    return MirroredDiagonalLayout.MIRRORED_DIAGONALS;
  }

  @Override
  public boolean mirrored() {
    return true;
  }

  @Override
  public int rowAlignment() {
    return MirroredDiagonalLayout.STRIP_ROWS;
  }

  @Override
  public Function<TaskBuilder, RangeEncoder> prepare(Csr matrix, Target target, WorkBuffer work) {
    int[] sorted = distances.stream().mapToInt(Integer::intValue).toArray();
    return task -> new MirroredDiagonalEncoder(sorted, task);
  }
}
