package org.sparsetune.internal.precond.multigrid;

import static org.sparsetune.internal.precond.multigrid.MultigridTuning.TUNING;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.precond.BadPivot;
import org.sparsetune.internal.precond.sweep.Arithmetic;
import org.sparsetune.internal.precond.sweep.BlockGraph;
import org.sparsetune.internal.precond.sweep.ColouredBlocks;
import org.sparsetune.internal.precond.sweep.ScaledRows;
import org.sparsetune.internal.precond.sweep.Scales;
import org.sparsetune.internal.precond.sweep.SlicedOperator;
import org.sparsetune.internal.precond.sweep.SweepOrder;
import org.sparsetune.internal.runtime.MemoryBudget;

/**
 * Builds the levels. It coarsens all the way down first, since only the coarse levels show which
 * precision the fine ones need. It then encodes them on the way up, and frees each matrix.
 */
final class SetUp {
  /**
   * The levels from the finest down, and what their {@link Cancellation} showed.
   *
   * @param floating null unless there are constants to project out
   * @param product null unless it was asked for
   */
  record Result(
      List<Level> levels,
      boolean isFirm,
      int floatingParts,
      @Nullable FloatingParts floating,
      @Nullable SlicedOperator product) {}

  private final Hierarchy.Blueprint blueprint;
  private final int threads;
  private final Coarsening coarsening;
  private final Cancellation cancellation;
  private final List<Level> levels = new ArrayList<>();

  private SetUp(Hierarchy.Blueprint blueprint, Coarsening coarsening, double[] diagonal) {
    this.blueprint = blueprint;
    this.coarsening = coarsening;
    threads = blueprint.arithmetic().threads();
    cancellation = new Cancellation(diagonal);
  }

  /** Throws if a row is not finite, or has entries but none on the diagonal. */
  static Result of(Csr given, Hierarchy.Blueprint blueprint, boolean multiplies) throws BadPivot {
    int threads = blueprint.arithmetic().threads();
    NearNullVectors modes = blueprint.modes().permuted(blueprint.numbering());
    MemoryBudget.collectIfDue();
    try (MemoryBudget.Build _ = MemoryBudget.beginBuild();
        CompressedRows matrix = blueprint.numbering().applyTo(given, threads);
        Coarsening coarsening = new Coarsening(modes, blueprint.smoothing(), threads)) {
      Strength strength = new Strength(matrix, threads);
      strength.check(blueprint.numbering());
      SetUp setUp = new SetUp(blueprint, coarsening, strength.diagonal);
      try {
        return setUp.result(setUp.build(matrix, strength, 0, 1), multiplies ? matrix : null);
      } catch (Throwable e) {
        setUp.levels.forEach(Level::close);
        throw e;
      }
    }
  }

  private Result result(Level finest, @Nullable CompressedRows multiplied) {
    int count = floatsByConstants() && cancellation.isFirm() ? cancellation.floating.count : 0;
    int rows = finest.scales.order().rows();
    return new Result(
        levels.reversed(),
        cancellation.isFirm(),
        cancellation.floating.count,
        count == 0
            ? null
            : new FloatingParts(cancellation.floating.of(0, rows), count, finest.scales, threads),
        multiplied == null
            ? null
            : new SlicedOperator(multiplied, finest.scales.order(), finest.arithmetic));
  }

  /** With convection, a floating part's rows do not add up to zero as its columns do. */
  private boolean floatsByConstants() {
    return blueprint.modes().isConstant() && blueprint.smoothing() == Smoothing.SMOOTHED;
  }

  /** Builds a level, after all those below it. */
  private Level build(CompressedRows matrix, Strength strength, int depth, int visits) {
    ColouredBlocks blocks = BlockGraph.thin(matrix, threads).coloured(false);
    SweepOrder order = new SweepOrder(matrix, SweepOrder.Kind.COLOURED, blocks, threads);
    Damping damping = damping(matrix, strength, depth);
    Scales scales =
        Scales.of(order, damping == null ? strength.diagonal : damping.diagonal(), threads);
    if (isSmall(matrix)) {
      DenseSolve direct = new DenseSolve(matrix, scales, cancellation);
      Level level = add(matrix, scales, null, depth, visits);
      level.direct = direct;
      return level;
    }
    Coarsening.Step step = coarsening.next(matrix, strength);
    if (step == null) {
      return add(matrix, scales, damping, depth, visits);
    }

    Level.Transfers transfers;
    // The transfer's memory is free again before the triangles take theirs.
    try (Transfer transfer = step.transfer()) {
      Level next;
      int nextVisits;
      try (CompressedRows coarse = step.coarse()) {
        Strength coarseStrength = new Strength(coarse, threads);
        cancellation.descend(transfer, coarseStrength.diagonal, threads);
        boolean isCheap = coarse.nonzeros() < TUNING.cheapLevel() * matrix.nonzeros();
        nextVisits = isCheap && !isSmall(coarse) ? 2 : 1;
        next = build(coarse, coarseStrength, depth + 1, nextVisits);
      }
      if (floatsByConstants()) {
        cancellation.floating.ascend(depth, transfer.prolongator(), threads);
      }
      Arithmetic arithmetic = arithmetic(depth, visits);
      transfers =
          new Level.Transfers(
              ScaledRows.restriction(transfer.restrictor(), scales, next.scales, arithmetic),
              ScaledRows.prolongation(transfer.prolongator(), scales, next.scales, arithmetic),
              next,
              nextVisits);
    }
    Level level = add(matrix, scales, damping, depth, visits);
    level.transfers = transfers;
    return level;
  }

  private @Nullable Damping damping(CompressedRows matrix, Strength strength, int depth) {
    if (blueprint.smoothing() == Smoothing.SMOOTHED
        || !blueprint.modes().isConstant()
        || isSmall(matrix)) {
      return null;
    }
    return Damping.of(strength, depth > 0, threads);
  }

  private static boolean isSmall(CompressedRows matrix) {
    return matrix.rows() <= TUNING.maxDenseRows();
  }

  private Level add(
      CompressedRows matrix, Scales scales, @Nullable Damping damping, int depth, int visits) {
    levels.add(new Level(matrix, scales, damping, arithmetic(depth, visits)));
    return levels.getLast();
  }

  private Arithmetic arithmetic(int depth, int visits) {
    Arithmetic wanted = blueprint.arithmetic();
    return cancellation.precision(depth, visits) == Precision.DOUBLE ? wanted.inDoubles() : wanted;
  }
}
