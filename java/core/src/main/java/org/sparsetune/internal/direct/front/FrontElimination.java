package org.sparsetune.internal.direct.front;

import static org.sparsetune.internal.direct.kernel.Trapezoid.STRIP;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.direct.kernel.FrontKernels;
import org.sparsetune.internal.direct.kernel.PivotBlock;
import org.sparsetune.internal.direct.kernel.Region;
import org.sparsetune.internal.direct.kernel.Trapezoid;
import org.sparsetune.internal.runtime.TaskTree.Member;

/**
 * Eliminates an assembled front's pivots. It takes whole blocks of them in their order and tests
 * them afterwards, as Duff, Hogg and Lopez (2020) do. Where one fails, it undoes the rest of the
 * block, and searches for pivots up to the next strip.
 */
final class FrontElimination {
  /** So many columns are eliminated before the later ones are updated. */
  static final int BLOCK = 96;

  /** The most columns in a block, which ends with a strip. */
  static final int MAX_COLUMNS = BLOCK + STRIP;

  private final Front front;
  private final PivotBlock block;
  private final FrontKernels[] kernels;
  private final Member member;
  private final WorkMeter meter;
  private final boolean isStrict;
  private @Nullable PivotSearch search;
  private int next;
  private int pending;

  /** The columns from here on have failed since the last fresh start. */
  private int candidates;

  FrontElimination(
      Front front,
      PivotBlock block,
      FrontKernels[] kernels,
      Member member,
      WorkMeter meter,
      boolean isStrict) {
    this.isStrict = isStrict;
    this.front = front;
    this.block = block;
    this.kernels = kernels;
    this.member = member;
    this.meter = meter;
  }

  /** Returns how many columns it eliminated. The others are left up to date. */
  int run() {
    // A column that failed may pass once others have been eliminated.
    for (int before = -1; before < next && next < front.width; ) {
      before = next;
      candidates = front.width;
      while (next < candidates) {
        if (isStrict || next % STRIP != 0 || !eliminateInOrder()) {
          searchForPivot();
        }
        if (next - pending >= BLOCK) {
          updateLaterColumns();
        }
      }
    }
    updateLaterColumns();
    return next;
  }

  /** Returns whether all of a block passed. */
  private boolean eliminateInOrder() {
    int from = next;
    int to = Math.min(candidates, Trapezoid.stripEnd(pending + BLOCK));
    Region head = new Region(from, Math.min(front.size, from + Tiling.ROWS), from, to);
    int passed = kernels[member.number()].eliminate(block, head, pending);
    next = passed > from && head.rowTo() < front.size ? eliminateUnder(head, passed) : passed;
    if (next < to) {
      block.restore(head, next, changedUpTo(passed, to));
    }
    return next == to;
  }

  /** Eliminates the columns that passed in the head in the rows under it, as far as they pass. */
  private int eliminateUnder(Region head, int to) {
    int[] passed = new int[Math.ceilDiv(front.size - head.rowTo(), Tiling.ROWS)];
    member.forEach(
        passed.length,
        (k, number) -> passed[k] = kernels[number].eliminate(block, rows(head, k, to), pending));
    int end = Arrays.stream(passed).min().orElseThrow();
    for (int k = 0; end < to && k < passed.length; k++) {
      block.restore(rows(head, k, to), end, changedUpTo(passed[k], to));
    }
    return end;
  }

  private Region rows(Region head, int k, int to) {
    int top = head.rowTo() + k * Tiling.ROWS;
    return new Region(top, Math.min(front.size, top + Tiling.ROWS), head.columnFrom(), to);
  }

  private static int changedUpTo(int passed, int to) {
    return Math.min(to, Trapezoid.stripStart(passed) + STRIP);
  }

  private void searchForPivot() {
    meter.checkInterrupt();
    if (search == null) {
      search = new PivotSearch(front, block.sides(), isStrict, kernels[member.number()]);
    }
    int taken = search.eliminate(next, pending);
    if (taken == 0) {
      search.exchange(next, --candidates);
    }
    next += taken;
  }

  private void updateLaterColumns() {
    if (next > pending && next < front.width) {
      Region later = new Region(Trapezoid.stripStart(next), front.size, next, front.width);
      Tiling.forEach(member, kernels.length, later, this::update);
    }
    pending = next;
  }

  private void update(Region tile, int number) {
    for (int side = 0; side < block.sides(); side++) {
      Trapezoid own = block.side(side);
      kernels[number].update(
          own, tile, own, block.side(1 - side), block.pivots(), pending, next, false);
    }
    meter.add(tile, next - pending);
  }
}
