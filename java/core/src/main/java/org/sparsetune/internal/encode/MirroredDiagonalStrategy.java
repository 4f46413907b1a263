package org.sparsetune.internal.encode;

import java.util.List;
import java.util.function.Function;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.matrix.CsrStorage;

/**
 * For symmetric stencils: the entries on some full diagonals are stored once for both triangles,
 * and all others in slices. Pairs that couple two tasks are stored in both.
 *
 * @param distances of the chosen diagonals from the main one, positive and descending
 */
public record MirroredDiagonalStrategy(List<Integer> distances) implements Strategy {
  static final int STRIP_ROWS = 32;

  @Override
  public String label() {
    return "symmetric diagonals";
  }

  @Override
  public Layout needs() {
    return Layout.MIRRORED_DIAGONALS;
  }

  @Override
  public long taskEntries(Target target) {
    return (long) target.taskEntries() * BlockStrategy.MIRRORED_TASK_FACTOR;
  }

  @Override
  public boolean mirrored() {
    return true;
  }

  @Override
  public int rowAlignment() {
    return STRIP_ROWS;
  }

  @Override
  public Function<Workspace, RangeEncoder> prepare(
      CsrStorage matrix, Target target, WorkBuffer work) {
    int[] sorted = distances.stream().mapToInt(Integer::intValue).toArray();
    return workspace -> new MirroredDiagonalEncoder(sorted, matrix, workspace);
  }
}
