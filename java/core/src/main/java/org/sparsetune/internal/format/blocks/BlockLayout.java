package org.sparsetune.internal.format.blocks;

import org.sparsetune.internal.format.tile.Layout;

/** The layout of full square blocks. */
enum BlockLayout implements Layout {
  BLOCKS
}
