package org.sparsetune.internal.select;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;

/** What the selector may know of a matrix. Sizes are relative to the machine's caches. */
public enum Input {
  // The published features, in relative form. The classifier chooses among these.
  SIZE_OVER_LAST_LEVEL,
  SIZE_OVER_L2,
  X_OVER_LAST_LEVEL,
  X_OVER_L2,
  DENSITY,
  ROW_MIN,
  ROW_MAX_OVER_MEAN,
  ROW_MEAN,
  ROW_VARIATION,
  BANDWIDTH_MIN_OVER_L1,
  BANDWIDTH_MAX_OVER_L1,
  BANDWIDTH_MEAN_OVER_L1,
  BANDWIDTH_DEVIATION_OVER_L1,
  DISPERSION_MEAN,
  DISPERSION_DEVIATION,
  CLUSTERING,
  MISSES_PER_ENTRY,
  /** The most work, in entries and rows, that plain CSR gives a thread, over the mean. */
  SHARE_SKEW,
  /** The share of entries that are read at random from further away than L1 reaches. */
  L1_SCATTER,

  // The structure that strategies use.
  /** The same for a small part of the last-level cache. */
  FAR_SCATTER,
  FEW_VALUES,
  SYMMETRIC,
  BLOCKS_2,
  BLOCKS_3,
  BLOCKS_4,
  FULL_DIAGONALS;

  public static List<Input> features() {
    return List.copyOf(EnumSet.range(SIZE_OVER_LAST_LEVEL, L1_SCATTER));
  }

  public static Input blocks(int side) {
    return List.of(BLOCKS_2, BLOCKS_3, BLOCKS_4).get(side - 2);
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
