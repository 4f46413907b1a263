package org.sparsetune.internal.format.blocks;

import java.util.List;
import org.sparsetune.internal.format.slices.SliceCosts;
import org.sparsetune.internal.format.slices.SliceFormat;
import org.sparsetune.internal.format.survey.Estimate;
import org.sparsetune.internal.format.survey.Facts;
import org.sparsetune.internal.format.survey.Feature;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.Correction;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Target;

/**
 * Full aligned blocks, for meshes with several unknowns a node, after the register blocking of Im,
 * Yelick and Vuduc (2004). One column index serves a whole block. Entries outside full blocks go to
 * slices, so nothing is padded.
 *
 * <pre>
 *   a b . .      block row 0: column 0, values a b c d
 *   c d . e      block row 2: column 2, values f g h i
 *   . . f g      slices: e
 *   . . h i
 * </pre>
 *
 * <p>The mirrored variants store a block of a symmetric matrix once, and use it both ways. If the
 * matrix is symmetric only within rounding, each such entry also has a {@link Correction}.
 */
public enum BlockFormat implements Format {
  MIRRORED_BLOCKS_4(BlockShare.BLOCKS_4, true),
  BLOCKS_4(BlockShare.BLOCKS_4, false),
  MIRRORED_BLOCKS_3(BlockShare.BLOCKS_3, true),
  BLOCKS_3(BlockShare.BLOCKS_3, false),
  MIRRORED_BLOCKS_2(BlockShare.BLOCKS_2, true),
  BLOCKS_2(BlockShare.BLOCKS_2, false);

  /** Rows that have more runs for each entry have few blocks. */
  private static final double MAX_CLUSTERING = 0.7;

  private final BlockShare blocks;
  private final boolean mirrored;

  BlockFormat(BlockShare blocks, boolean mirrored) {
    this.blocks = blocks;
    this.mirrored = mirrored;
  }

  @Override
  public List<Feature> features() {
    return List.of(blocks);
  }

  @Override
  public boolean isPlausible(Facts facts) {
    return facts.get(MatrixFeature.CLUSTERING) <= MAX_CLUSTERING
        && facts.get(blocks) >= PLAUSIBLE_SHARE
        && (!mirrored || Format.isWorthCorrecting(facts));
  }

  @Override
  public void countMultiply(Estimate e) {
    double entries = e.entries() * e.get(blocks);
    double twins = mirrored ? entries * e.mirroredShare() : 0;
    double blockSize = blocks.blockSize;
    e.compute(blockSize == 2 ? "small_block" : "block", 2 * (entries - twins) / blockSize);
    e.scatter(blockSize == 2 ? "small_mirrored_block" : "mirrored_block", twins / 2 / blockSize);
    e.correct("corrected_block_entry", twins / 2);
    e.compute("block_row", 4 * e.rows());
    e.stream((entries - twins / 2) * (e.valueBytes() + Integer.BYTES / (blockSize * blockSize)));
    SliceCosts.countRemainder(e, e.entries() - entries);
    e.loadAtRandom(
        "mirrored_block_miss", twins / 2 * e.get(MatrixFeature.L2_SCATTER), 2 * e.xBytes());
    e.missL1(e.entries());
    e.missL2(e.entries());
  }

  @Override
  public void countEncoding(Estimate e) {
    SliceFormat.countEncoding(e, mirrored ? "mirrored_block_encoding" : "block_encoding");
    if (mirrored) {
      e.encodeCorrections("corrected_block_encoding");
    }
  }

  @Override
  public Recipe recipe(Sample sample, Target target) {
    return new Recipe(new BlockStrategy(blocks.blockSize, mirrored), target);
  }
}
