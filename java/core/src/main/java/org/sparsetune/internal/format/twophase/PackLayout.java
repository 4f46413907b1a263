package org.sparsetune.internal.format.twophase;

import org.sparsetune.internal.format.tile.Layout;

/** The layout of the first phase, which has no values: it copies entries of x. */
public enum PackLayout implements Layout {
  PACK
}
