package org.sparsetune.internal.format.mirrored;

import org.sparsetune.internal.format.tile.Layout;

/** The layout of diagonals that are used both ways. */
public enum MirroredDiagonalLayout implements Layout {
  MIRRORED_DIAGONALS;

  public static final int STRIP_ROWS = 32;
}
