package org.sparsetune.spark.internal.multigrid;

import org.sparsetune.spark.internal.cluster.Limits;

/** Says why multigrid does not suit a matrix, in a clause that can follow "since". */
public final class Unsuited extends Exception {
  private static final long serialVersionUID = 1;

  Unsuited(String reason) {
    super(reason);
  }

  /** Runs a check of {@link Limits}, whose refusal is here only a reason to do without. */
  static void ifRefused(Runnable check) throws Unsuited {
    try {
      check.run();
    } catch (IllegalArgumentException e) {
      throw new Unsuited(String.valueOf(e.getMessage()));
    }
  }
}
