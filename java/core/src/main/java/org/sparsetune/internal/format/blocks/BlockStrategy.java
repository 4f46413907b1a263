package org.sparsetune.internal.format.blocks;

import java.util.function.Function;
import org.sparsetune.internal.format.tile.Layout;
import org.sparsetune.internal.format.tile.Strategy;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.WorkBuffer;
import org.sparsetune.internal.matrix.Csr;

/**
 * Encodes a {@link BlockFormat}.
 *
 * <p>With {@code mirrored}, a task whose own square is symmetric stores only its lower blocks.
 * Blocks that couple two tasks are stored in both, so no thread writes another's rows.
 */
record BlockStrategy(int blockSize, boolean mirrored) implements Strategy {
  @Override
  public String label() {
    return (mirrored ? "symmetric " : "") + blockSize + "x" + blockSize + " blocks";
  }

  @Override
  public Layout needs() {
    return BlockLayout.BLOCKS;
  }

  @Override
  public int rowAlignment() {
    return blockSize;
  }

  @Override
  public Function<TaskBuilder, RangeEncoder> prepare(Csr matrix, Target target, WorkBuffer work) {
    return task -> new BlockEncoder(this, matrix, task);
  }
}
