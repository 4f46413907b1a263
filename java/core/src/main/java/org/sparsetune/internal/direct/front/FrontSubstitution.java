package org.sparsetune.internal.direct.front;

import java.util.Arrays;
import org.sparsetune.internal.direct.kernel.FrontKernels;
import org.sparsetune.internal.direct.kernel.Region;
import org.sparsetune.internal.direct.kernel.Trapezoid;
import org.sparsetune.internal.direct.symbolic.AssemblyTree;
import org.sparsetune.internal.runtime.Interruption;
import org.sparsetune.internal.runtime.TaskTree.Member;

/**
 * Substitution through all fronts, for some right-hand sides side by side. A front works on a short
 * vector of its own rows, and exchanges rows only with its parent, so threads never meet.
 */
final class FrontSubstitution {
  /** A front with more entries is cut into blocks of columns, whose other rows threads share. */
  private static final long MAX_UNCUT_ENTRIES = 1 << 17;

  private static final int BLOCK_COLUMNS = 512;
  private static final int PIECE = 128;

  /** The columns of a backward piece if a block would otherwise leave threads idle. */
  private static final int NARROW_PIECE = 32;

  /** Reads or changes the rows of one front. */
  @FunctionalInterface
  interface Visitor {
    Visitor NONE = (_, _) -> {};

    void visit(int index, double[] w);
  }

  final int lanes;

  /** The length of a row: its lanes in each plane. */
  final int step;

  /** The lanes of each pivot, between the forward and the backward pass. */
  final double[] middle;

  private final FrontTree factors;
  private final AssemblyTree tree;
  private final Front[] fronts;
  private final double[] tails;
  private final double[][] work;
  private final double[][] scratch;

  FrontSubstitution(FrontTree factors, int lanes) {
    this.factors = factors;
    this.lanes = lanes;
    step = lanes * factors.type.planes;
    tree = factors.tree;
    fronts = factors.fronts;
    middle = new double[Math.multiplyExact(factors.unknowns, step)];
    tails = new double[Math.multiplyExact(factors.tailRows, step)];
    work = new double[tree.tasks.threads][Trapezoid.stripEnd(factors.largestFront) * step];
    scratch = new double[work.length][work[0].length];
  }

  /** Returns whether it still has room after a new factorisation. */
  boolean fits() {
    return tails.length >= (long) factors.tailRows * step
        && work[0].length >= Trapezoid.stripEnd(factors.largestFront) * step;
  }

  /**
   * Solves with one side's factor, into {@link #middle}.
   *
   * @param assembled adds right-hand sides to rows in their assembled order
   * @param pivoted does so in the pivots' order
   * @param withSigns whether to multiply the result by the pivots' signs, as a solve needs
   */
  void forward(int side, Visitor assembled, Visitor pivoted, boolean withSigns) {
    Thread caller = Thread.currentThread();
    tree.tasks.tree.upward(
        (task, member) -> {
          Interruption.check(caller);
          double[] w = work[member.number()];
          for (int index = tree.tasks.first[task]; index < tree.tasks.first[task + 1]; index++) {
            Front front = fronts[index];
            collect(index, w);
            assembled.visit(index, w);
            front.pivot(side, w, lanes, scratch[member.number()]);
            pivoted.visit(index, w);
            solveForward(front, front.side(side), w, member);
            keep(front, w, withSigns);
          }
        },
        tree.tasks.threads);
  }

  private void collect(int index, double[] w) {
    Arrays.fill(w, 0, Trapezoid.stripEnd(fronts[index].size) * step, 0);
    for (int k = tree.children.start[index]; k < tree.children.start[index + 1]; k++) {
      Front child = fronts[tree.children.members[k]];
      Lanes.scatterAdd(tails, child.tailStart, child.placesInParent, w, step);
    }
  }

  private void keep(Front front, double[] w, boolean withSigns) {
    if (withSigns) {
      front.applySigns(w, lanes, tree.sides == 1);
    }
    int pivots = front.eliminated * step;
    System.arraycopy(w, 0, middle, front.firstPivot * step, pivots);
    System.arraycopy(w, pivots, tails, front.tailStart * step, front.tail() * step);
  }

  private void solveForward(Front front, Trapezoid factor, double[] w, Member member) {
    FrontKernels[] kernels = factors.kernels;
    if (isUncut(front)) {
      kernels[member.number()].forward(factor, whole(front), w, lanes);
      return;
    }
    for (int left = 0; left < front.eliminated; left += BLOCK_COLUMNS) {
      Region head = head(front, left);
      kernels[member.number()].forward(factor, head, w, lanes);
      member.forEach(
          Math.ceilDiv(front.size - head.rowTo(), PIECE),
          (k, number) -> {
            int top = head.rowTo() + k * PIECE;
            int bottom = Math.min(top + PIECE, front.size);
            Region rows = new Region(top, bottom, head.columnFrom(), head.columnTo());
            kernels[number].forward(factor, rows, w, lanes);
          });
    }
  }

  /**
   * Solves with the transpose of one side's factor, from {@link #middle}.
   *
   * @param assembled reads the solution from rows in their assembled order
   */
  void backward(int side, Visitor assembled) {
    Thread caller = Thread.currentThread();
    tree.tasks.tree.downward(
        (task, member) -> {
          Interruption.check(caller);
          double[] w = work[member.number()];
          int first = tree.tasks.first[task];
          for (int index = tree.tasks.first[task + 1] - 1; index >= first; index--) {
            Front front = fronts[index];
            recall(front, w);
            solveBackward(front, front.side(side), w, member);
            front.unpivot(side, w, lanes, scratch[member.number()]);
            assembled.visit(index, w);
            handDown(index, w);
          }
        },
        tree.tasks.threads);
  }

  private void recall(Front front, double[] w) {
    int pivots = front.eliminated * step;
    System.arraycopy(middle, front.firstPivot * step, w, 0, pivots);
    System.arraycopy(tails, front.tailStart * step, w, pivots, front.tail() * step);
    Arrays.fill(w, front.size * step, Trapezoid.stripEnd(front.size) * step, 0);
  }

  private void handDown(int index, double[] w) {
    for (int k = tree.children.start[index]; k < tree.children.start[index + 1]; k++) {
      Front child = fronts[tree.children.members[k]];
      Lanes.gather(w, child.placesInParent, tails, child.tailStart, step);
    }
  }

  private void solveBackward(Front front, Trapezoid factor, double[] w, Member member) {
    FrontKernels[] kernels = factors.kernels;
    if (isUncut(front)) {
      kernels[member.number()].backward(factor, whole(front), w, lanes);
      return;
    }
    int width = kernels.length > BLOCK_COLUMNS / PIECE ? NARROW_PIECE : PIECE;
    for (int block = (front.eliminated - 1) / BLOCK_COLUMNS; block >= 0; block--) {
      Region head = head(front, block * BLOCK_COLUMNS);
      member.forEach(
          head.rowTo() < front.size ? Math.ceilDiv(head.columnTo() - head.columnFrom(), width) : 0,
          (k, number) -> {
            int left = head.columnFrom() + k * width;
            int right = Math.min(left + width, head.columnTo());
            Region columns = new Region(head.rowTo(), front.size, left, right);
            kernels[number].backward(factor, columns, w, lanes);
          });
      kernels[member.number()].backward(factor, head, w, lanes);
    }
  }

  private static boolean isUncut(Front front) {
    return (long) front.eliminated * front.size <= MAX_UNCUT_ENTRIES;
  }

  private static Region whole(Front front) {
    return new Region(0, front.size, 0, front.eliminated);
  }

  /** Returns the diagonal block that starts at a column. */
  private static Region head(Front front, int left) {
    int right = Math.min(left + BLOCK_COLUMNS, front.eliminated);
    return new Region(left, Math.min(front.size, Trapezoid.stripEnd(right)), left, right);
  }
}
