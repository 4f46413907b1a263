package org.sparsetune.internal.precond.multigrid;

/** Which of the transfers between levels have smoothed {@link Weights}. */
public enum Smoothing {
  /** Both, on all levels. It suits diffusion, but with convection the coarse levels diverge. */
  SMOOTHED,

  /**
   * Only the first prolongator, which then leans upwind. With convection it saves about a third of
   * the plain iterations. Nodes of several unknowns get plain weights.
   */
  UPWIND,

  /** None. Coarse matrices keep the signs and the dominance of the fine one. */
  PLAIN
}
