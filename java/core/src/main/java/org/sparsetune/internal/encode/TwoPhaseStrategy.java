package org.sparsetune.internal.encode;

import java.util.function.Function;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.matrix.CsrStorage;

/**
 * For an x that is read at random and is too large for the caches. A first phase goes through x in
 * order and copies to the work buffer the hottest columns, side by side, and for each bin of rows
 * every other scattered entry that it needs. The multiply then reads only pieces that fit a cache.
 */
public record TwoPhaseStrategy() implements Strategy {
  /** Work buffer positions are ints, and runs are padded. */
  public static final long MOST_ENTRIES = 1L << 30;

  @Override
  public String label() {
    return "two-phase";
  }

  @Override
  public Layout needs() {
    return Layout.PACK;
  }

  @Override
  public long taskEntries(Target target) {
    return 4L * target.taskEntries();
  }

  @Override
  public Function<Workspace, RangeEncoder> prepare(
      CsrStorage matrix, Target target, WorkBuffer work) {
    HotColumns hot = new HotColumns(matrix, target, work);
    PackLists packs = new PackLists(matrix.cols(), target);
    work.fillWith(packs::tiles);
    return workspace -> new TwoPhaseEncoder(workspace, hot, packs, work, matrix.cols());
  }
}
