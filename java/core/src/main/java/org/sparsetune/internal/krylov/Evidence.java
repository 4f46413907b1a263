package org.sparsetune.internal.krylov;

/** Finds out the {@link Conditioning} of one system, as late and as seldom as it can. */
interface Evidence {
  /** Returns what is known at no cost. */
  Conditioning atHand();

  /** Returns whether {@link #established} will run a probe that a solve can give a head start. */
  default boolean takesHeadStart() {
    return false;
  }

  /**
   * Returns enough to back a solve's claim, which for an operator that hides its entries may be
   * nothing.
   */
  Conditioning established(Run solve, Controls controls);

  /** Returns the same from a probe solve, whatever else is known. */
  Conditioning probed(Controls controls);
}
