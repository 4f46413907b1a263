package org.sparsetune.internal.format.blocks;

import java.util.List;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.Facts;
import org.sparsetune.internal.format.survey.Feature;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.format.survey.Sample;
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
 * <p>The mirrored variants store a block of a symmetric matrix once, and use it both ways.
 */
public enum BlockFormat implements Format {
  MIRRORED_BLOCKS_4(BlockShare.BLOCKS_4, true),
  BLOCKS_4(BlockShare.BLOCKS_4, false),
  MIRRORED_BLOCKS_3(BlockShare.BLOCKS_3, true),
  BLOCKS_3(BlockShare.BLOCKS_3, false),
  MIRRORED_BLOCKS_2(BlockShare.BLOCKS_2, true),
  BLOCKS_2(BlockShare.BLOCKS_2, false);

  private static final double NEARLY_ALL = 0.9;

  /** Mirroring saves bytes and not instructions, so the matrix must be well beyond L2. */
  private static final double LEAST_MIRRORED_SIZE_OVER_L2 = 2;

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
    return facts.get(blocks) >= PLAUSIBLE_SHARE
        && (!mirrored || facts.get(MatrixFeature.SYMMETRIC) > 0);
  }

  @Override
  public boolean isPreferred(BottleneckClass bottleneck, Facts facts) {
    boolean streamed = Format.isStreamed(bottleneck, facts);
    // A dictionary in slices saves more than blocks do, and blocks of 2 save little.
    if (facts.get(MatrixFeature.FEW_VALUES) > 0 || (blocks.side == 2 && !(streamed && mirrored))) {
      return false;
    }
    return facts.get(blocks) >= (mirrored && streamed && blocks.side > 2 ? MOST : NEARLY_ALL)
        && (!mirrored
            || (facts.get(MatrixFeature.SIZE_OVER_L2) > LEAST_MIRRORED_SIZE_OVER_L2
                && facts.get(MatrixFeature.SYMMETRIC) > 0));
  }

  @Override
  public Recipe recipe(Sample sample, Target target) {
    return new Recipe(new BlockStrategy(blocks.side, mirrored), target);
  }
}
