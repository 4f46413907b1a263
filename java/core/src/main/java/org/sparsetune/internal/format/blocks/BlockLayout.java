package org.sparsetune.internal.format.blocks;

import org.sparsetune.internal.format.tile.Layout;

/** The layout of full square blocks. */
public enum BlockLayout implements Layout {
  BLOCKS
}
