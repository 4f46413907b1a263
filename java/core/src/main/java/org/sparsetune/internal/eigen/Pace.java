package org.sparsetune.internal.eigen;

/** How fast the residuals fall. They rise now and then, so the best so far counts. */
final class Pace {
  private static final int WINDOW = 8;

  /** Fewer digits than this are no progress. */
  private static final double NOTICEABLE = 0.1;

  private final double[] recent = new double[WINDOW];
  private double best = Double.POSITIVE_INFINITY;
  private double before;
  private double noticed = Double.POSITIVE_INFINITY;
  private int steps;
  private int idle;

  void record(double digitsLeft) {
    best = Math.min(best, digitsLeft);
    before = recent[steps % WINDOW];
    recent[steps++ % WINDOW] = best;
    idle = best < noticed - NOTICEABLE ? 0 : idle + 1;
    noticed = idle == 0 ? best : noticed;
  }

  /** Returns the steps that are left at the recent rate, or 0 if it is too soon to say. */
  double forecast() {
    return steps < 2 * WINDOW || best == 0 ? 0 : WINDOW * best / (before - best);
  }

  /** Returns the steps since the last progress. */
  int idle() {
    return idle;
  }
}
