package org.sparsetune.internal.format.slices;

import org.sparsetune.internal.format.survey.Feature;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.Tile;

/** What the slice layouts would make of a matrix. */
public enum SliceFeature implements Feature {
  /**
   * The share of the entries that line up with those of other rows by neither diagonal nor column.
   */
  GATHERED_SHARE;

  @Override
  public double measure(Sample sample) {
    SharedSteps byDiagonal = new SharedSteps(1);
    SharedSteps byColumn = new SharedSteps(0);
    double gathered = 0;
    int slices = 0;
    for (Entries stretch : sample.stretches()) {
      int entries = stretch.rows < Tile.HEIGHT ? 0 : stretch.start[Tile.HEIGHT];
      if (entries > 0) {
        gathered +=
            (double) Math.min(byDiagonal.loneEntries(stretch, 0), byColumn.loneEntries(stretch, 0))
                / entries;
        slices++;
      }
    }
    return slices == 0 ? 1 : gathered / slices;
  }
}
