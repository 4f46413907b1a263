package org.sparsetune.internal.eigen;

import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.krylov.Controls;

/** What a caller asks of a search for eigenvalues or singular values. */
public final class SearchSettings {
  public final Resources resources;
  double tolerance = Controls.DEFAULT_TOLERANCE;
  public int maxIterations = 10_000;
  public long seed;

  /** How many rows stand for one of the caller's: 2 in the real form of a complex matrix. */
  public int parts = 1;

  public Controls.Listener listener = Controls.Listener.NONE;

  /** The vectors that Lanczos multiplies at once, as far as that is within its bounds. */
  int blockSize;

  /** Takes whether a call of the operator costs much, however few vectors it has. */
  public SearchSettings(Resources resources, boolean hasCostlyCalls) {
    blockSize = hasCostlyCalls ? Integer.MAX_VALUE : 1;
    this.resources = resources;
  }

  public void setTolerance(double relative) {
    if (!(relative >= 0 && relative < 1)) {
      throw new IllegalArgumentException(
          "the tolerance must be at least 0 and below 1, but is " + relative);
    }
    tolerance = relative;
  }

  public void setBlockSize(int vectors) {
    if (vectors < 1) {
      throw new IllegalArgumentException("a block needs at least one vector, but has " + vectors);
    }
    blockSize = vectors;
  }

  void checkCount(int count, Operator a) {
    int all = Math.min(a.rows(), a.cols()) / parts;
    if (count < 0 || count > all) {
      throw new IllegalArgumentException(
          "%d values were asked for, but a %d x %d matrix has %d"
              .formatted(count, a.rows() / parts, a.cols() / parts, all));
    }
  }
}
