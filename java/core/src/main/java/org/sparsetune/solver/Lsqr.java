package org.sparsetune.solver;

import java.util.List;

/** LSQR for one right-hand side: a {@link LeastSquaresRule} and a {@link Bidiagonalisation}. */
final class Lsqr implements Method {
  private final LeastSquares fit;
  private final LeastSquaresRule optimum;

  Lsqr(LeastSquares fit) {
    this.fit = fit;
    optimum = new LeastSquaresRule(fit.columns);
  }

  @Override
  public String name() {
    return "lsqr";
  }

  @Override
  public boolean isLeastSquares() {
    return true;
  }

  @Override
  public void prepare(Run run) {
    optimum.prepare(run);
  }

  @Override
  public boolean hasOptimum(Run run) {
    return optimum.isMet(run, run.work.likeX(0));
  }

  @Override
  public void forget() {
    fit.forget();
  }

  Bidiagonalisation begin(Run run) {
    return new Bidiagonalisation(run, optimum, fit.columnWeights());
  }

  @Override
  public void iterate(Run run) {
    Bidiagonalisation.iterate(run.operator, List.of(begin(run)));
  }
}
