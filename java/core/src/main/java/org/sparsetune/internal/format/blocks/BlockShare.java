package org.sparsetune.internal.format.blocks;

import org.sparsetune.internal.format.survey.Feature;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.Entries;

/** The share of the entries that lie in full aligned blocks of one side. */
enum BlockShare implements Feature {
  BLOCKS_2(2),
  BLOCKS_3(3),
  BLOCKS_4(4);

  final int side;

  BlockShare(int side) {
    this.side = side;
  }

  @Override
  public double measure(Sample sample) {
    FullBlocks blocks = new FullBlocks(side);
    long covered = 0;
    for (Entries stretch : sample.stretches()) {
      for (int r = 0; r + side <= stretch.rows; r += side) {
        blocks.find(stretch, r);
        covered += (long) blocks.count() * side * side;
      }
    }
    return sample.share(covered);
  }
}
