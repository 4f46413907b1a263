package org.sparsetune.internal.eigen;

import static org.sparsetune.internal.eigen.ShiftTuning.TUNING;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.precond.FactorEstimate;
import org.sparsetune.internal.precond.WorkModel;
import org.sparsetune.internal.precond.multigrid.RowSample;

/**
 * The choice of shift and invert for a problem whose entries are at hand. Its price is known after
 * an analysis, which is put off until it may pay.
 */
final class FactorOption {
  /** What Davidson's dense products cost for a vector, for each row and wanted pair. */
  private static final double DENSE_WORK = 3;

  /** What a substitution costs for a block, over that for one vector. */
  private static final double BLOCK_SOLVE = 2;

  /** The estimate is far too high for networks, so it has no say beside so much other work. */
  private static final double WORK_PER_ANALYSIS = 10;

  /** A preconditioner gains little from a diagonal whose entries differ by no more. */
  private static final double EVEN = 4;

  private final Problem problem;
  private final Wanted wanted;
  private final StoredPencil pencil;
  private final WorkModel model;
  private @Nullable Boolean isExpander;
  private double price = Double.NaN;

  /** Takes a request for the scaled problem. */
  FactorOption(Problem problem, Wanted wanted, StoredPencil pencil) {
    this.problem = problem;
    this.wanted = wanted;
    this.pencil = pencil;
    model = new WorkModel(pencil.matrix.rows(), pencil.matrix.nonzeros());
  }

  /**
   * Returns whether the matrix is like the normalised Laplacian of a graph without small
   * separators. Its lowest values are then not tiny, so Lanczos is quick, and its factors are
   * dense.
   */
  boolean isExpander() {
    if (isExpander == null) {
      isExpander =
          problem.mass() == null
              && model.rows() > EigenSearch.MAX_EXHAUSTED_ROWS
              && hasEvenDiagonal()
              && StrictMath.cbrt(pencil.estimate().flops())
                  > TUNING.separatorShare() * model.rows();
    }
    return isExpander;
  }

  private boolean hasEvenDiagonal() {
    double least = Double.POSITIVE_INFINITY;
    double largest = 0;
    for (double entry : pencil.diagonal()) {
      double scaled = entry * pencil.matrixFactor;
      least = entry == 0 ? least : Math.min(least, scaled);
      largest = Math.max(largest, scaled);
    }
    return largest > 0 && largest <= EVEN * least;
  }

  /** Returns whether it takes less than the iteration that would run first. */
  boolean comeFirst() {
    // A network with short rows may be nearly a tree, which only an analysis shows.
    return isExpander()
        ? model.nonzeros() <= TUNING.shortRow() * model.rows() && beats(TUNING.steps() / 2.0)
        : !suitsMultigrid() && beats(TUNING.steps());
  }

  /** On a few pairs of large diffusion, Davidson ends before factors have repaid their analysis. */
  private boolean suitsMultigrid() {
    return problem.wanted() <= TUNING.fewPairs()
        && model.rows() >= TUNING.manyRows()
        && !problem.isBadlyScaled()
        && RowSample.of(pencil.matrix).isDiffusive(pencil.matrix);
  }

  /** Returns whether it takes less than multigrid's set-up and some steps of Davidson. */
  boolean beats(double steps) {
    double dense = DENSE_WORK * model.rows() * problem.wanted();
    double other =
        model.setUp(WorkModel.Prices.MULTIGRID)
            + steps * problem.wanted() * (model.iteration(WorkModel.Prices.MULTIGRID, 1) + dense);
    if (Double.isNaN(price) && pencil.canBeFactorised() && mayBeat(other)) {
      ShiftedFactors analysed = pencil.factorsFor(SlicedSearch.firstShift(problem, wanted));
      price =
          WorkModel.fitsInMemory(analysed.bytes())
              ? work(analysed.flops(), (double) analysed.bytes())
              : Double.POSITIVE_INFINITY;
    }
    if (price < other) {
      return true;
    }
    pencil.dropFactors();
    return false;
  }

  private boolean mayBeat(double other) {
    if (other > WORK_PER_ANALYSIS * model.analysis()) {
      return true;
    }
    FactorEstimate estimate = pencil.estimate();
    return model.analysis() + work(estimate.flops(), estimate.bytes()) < other;
  }

  /** One factorisation serves the search, and another its proof. */
  private double work(double flops, double bytes) {
    return 2 * model.factorisation(flops, bytes)
        + ShiftPlacement.blocksFor(problem.wanted()) * BLOCK_SOLVE * model.substitution(bytes);
  }

  /** Runs the search, from just below some values if any have been seen. */
  Findings search(Steps steps, @Nullable RitzRange seen, double[][] guesses) {
    double first =
        seen == null
            ? SlicedSearch.firstShift(problem, wanted)
            : seen.shift(Double.NEGATIVE_INFINITY);
    return new SlicedSearch(problem, wanted, pencil.factorsFor(first), steps, guesses).run(first);
  }
}
