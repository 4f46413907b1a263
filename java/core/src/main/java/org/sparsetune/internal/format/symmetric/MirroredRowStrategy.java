package org.sparsetune.internal.format.symmetric;

import java.util.function.Function;
import org.sparsetune.internal.format.tile.Layout;
import org.sparsetune.internal.format.tile.Strategy;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.WorkBuffer;
import org.sparsetune.internal.matrix.Csr;

/** Encodes a {@link MirroredRowFormat}. Pairs that couple two tasks are stored in both. */
record MirroredRowStrategy() implements Strategy {
  @Override
  public String label() {
    return "symmetric rows";
  }

  @Override
  public Layout needs() {
    return MirroredRowLayout.MIRRORED_ROWS;
  }

  @Override
  public boolean mirrored() {
    return true;
  }

  @Override
  public Function<TaskBuilder, RangeEncoder> prepare(Csr matrix, Target target, WorkBuffer work) {
    return MirroredRowEncoder::new;
  }
}
