package org.sparsetune.internal.format.slices;

import org.sparsetune.internal.format.survey.Estimate;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.runtime.Machine.Quantity;

/** Counts the work of entries in slices, for each format that has some. */
public final class SliceCosts {
  private static final double NARROW_COLUMNS = 1 << 16;

  /** A row is cut into tiles of columns if it keeps about this many entries in each. */
  private static final double ENTRIES_PER_PIECE = 4;

  private SliceCosts() {}

  /** Counts entries that other layouts leave, and that are added to their rows. */
  public static void countRemainder(Estimate e, double entries) {
    e.compute("added_row", Math.min(entries, e.rows()));
    countGathered(e, entries, e.bandwidth() > NARROW_COLUMNS);
  }

  /** Counts gathered entries, without their misses. */
  public static void countGathered(Estimate e, double entries, boolean wideIndices) {
    boolean coded = e.get(MatrixFeature.FEW_VALUES) > 0;
    e.compute(coded ? "coded_gather" : "gather", entries);
    e.stream(
        entries * ((coded ? 0 : e.valueBytes()) + (wideIndices ? Integer.BYTES : Short.BYTES)));
  }

  /** Counts a whole matrix. */
  static void countAll(Estimate e, boolean mayTile) {
    double rowMean = e.get(MatrixFeature.ROW_MEAN);
    double gathered = e.get(SliceFeature.GATHERED_SHARE);
    boolean coded = e.get(MatrixFeature.FEW_VALUES) > 0;
    e.compute(coded ? "coded_lined_up" : "lined_up", e.entries() * (1 - gathered) / 2);
    e.stream(e.entries() * (1 - gathered) * (coded ? 0.3 : 1.1 * e.valueBytes()));
    e.compute("lined_up_row", e.rows() * (1 - gathered));
    e.compute("gathered_row", e.rows() * gathered);
    e.compute("uneven_row", e.rows() * e.unevenness());

    double spanBytes = e.bandwidth() * Double.BYTES;
    double l1Pieces = spanBytes / e.get(Quantity.L1_BYTES);
    double l2Pieces = 2 * spanBytes / e.get(Quantity.L2_BYTES);
    boolean inL1 = mayTile && rowMean >= ENTRIES_PER_PIECE * l1Pieces;
    boolean inL2 = mayTile && rowMean >= ENTRIES_PER_PIECE * l2Pieces;
    countGathered(e, e.entries() * gathered, !inL2 && e.bandwidth() > NARROW_COLUMNS);
    double pieces = inL1 ? l1Pieces : inL2 && l2Pieces > 2 ? l2Pieces : 0;
    e.compute("tiled_row", e.rows() * pieces * e.get(MatrixFeature.L1_SCATTER));
    e.missL1(inL1 ? 0 : e.entries());
    e.missL2(inL2 ? 0 : e.entries());
  }
}
