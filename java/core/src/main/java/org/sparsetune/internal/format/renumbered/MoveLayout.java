package org.sparsetune.internal.format.renumbered;

import org.sparsetune.internal.format.tile.Layout;

/** The layout that has no values, and moves a vector to another numbering. */
public enum MoveLayout implements Layout {
  MOVE
}
