package org.sparsetune.internal.format.symmetric;

import org.sparsetune.internal.format.tile.Layout;

/** The layout of a lower triangle that is used both ways. */
public enum MirroredRowLayout implements Layout {
  MIRRORED_ROWS;

  /** Rows of equal length are run so many at a time. */
  public static final int GROUP = 4;
}
