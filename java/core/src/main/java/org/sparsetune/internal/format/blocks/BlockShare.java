package org.sparsetune.internal.format.blocks;

import org.sparsetune.internal.format.survey.Feature;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.Entries;

/** The share of the entries that lie in full aligned blocks of one size. */
enum BlockShare implements Feature {
  BLOCKS_2(2),
  BLOCKS_3(3),
  BLOCKS_4(4);

  final int blockSize;

  BlockShare(int blockSize) {
    this.blockSize = blockSize;
  }

  @Override
  public double measure(Sample sample) {
    FullBlocks blocks = new FullBlocks(blockSize);
    long covered = 0;
    for (Entries stretch : sample.stretches()) {
      for (int r = 0; r + blockSize <= stretch.rows; r += blockSize) {
        blocks.find(stretch, r);
        covered += (long) blocks.count() * blockSize * blockSize;
      }
    }
    return sample.share(covered);
  }
}
