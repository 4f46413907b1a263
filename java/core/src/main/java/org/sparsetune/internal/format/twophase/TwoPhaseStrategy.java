package org.sparsetune.internal.format.twophase;

import java.util.function.Function;
import org.sparsetune.internal.format.tile.Layout;
import org.sparsetune.internal.format.tile.Strategy;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.format.tile.WorkBuffer;
import org.sparsetune.internal.matrix.Csr;

/** Encodes a {@link TwoPhaseFormat}. */
record TwoPhaseStrategy() implements Strategy {
  @Override
  public String label() {
    return "two-phase";
  }

  @Override
  public Layout needs() {
    return PackLayout.PACK;
  }

  @Override
  public long taskEntries(Target target) {
    return 4L * target.taskEntries();
  }

  @Override
  public Function<TaskBuilder, RangeEncoder> prepare(Csr matrix, Target target, WorkBuffer work) {
    PackLists packs = new PackLists(matrix.cols(), target);
    work.fillWith(packs::tasks);
    if (target.ordered()) {
      return task -> new Bins(task, packs, work, 0)::encodeAll;
    }
    HotColumns hot = new HotColumns(matrix, target, work);
    return task ->
        new TwoPhaseEncoder(task, hot, new Bins(task, packs, work, Tile.ADD), matrix.cols());
  }
}
