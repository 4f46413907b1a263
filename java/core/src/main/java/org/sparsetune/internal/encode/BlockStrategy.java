package org.sparsetune.internal.encode;

import java.util.function.Function;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.matrix.CsrStorage;

/**
 * Full aligned blocks for meshes with several unknowns a node, and slices for all other entries.
 *
 * <p>With {@code mirrored}, a task whose own square is symmetric stores only its lower blocks.
 * Blocks that couple two tasks are stored in both, so no thread writes another's rows.
 */
public record BlockStrategy(int side, boolean mirrored) implements Strategy {
  /** The larger a mirrored task, the fewer of its entries lie outside its square. */
  static final int MIRRORED_TASK_FACTOR = 32;

  @Override
  public String label() {
    return (mirrored ? "symmetric " : "") + side + "x" + side + " blocks";
  }

  @Override
  public Layout needs() {
    return Layout.BLOCKS;
  }

  @Override
  public long taskEntries(Target target) {
    return (long) target.taskEntries() * (mirrored ? MIRRORED_TASK_FACTOR : 1);
  }

  @Override
  public int rowAlignment() {
    return side;
  }

  @Override
  public Function<Workspace, RangeEncoder> prepare(
      CsrStorage matrix, Target target, WorkBuffer work) {
    return workspace -> new BlockEncoder(this, matrix, workspace);
  }
}
