package org.sparsetune.internal.eigen.block;

import java.util.Arrays;
import java.util.SplittableRandom;

/** A seeded stream of vectors with entries from -1 to 1, the same for any number of threads. */
public final class RandomVectors {
  private final Blocks blocks;
  private final SplittableRandom seeds;

  public RandomVectors(Blocks blocks, long seed) {
    this.blocks = blocks;
    seeds = new SplittableRandom(seed);
  }

  public double[] coefficients(int count) {
    return seeds.doubles(count, -1, 1).toArray();
  }

  public void fill(Block y) {
    long[] columnSeeds = new long[y.count()];
    Arrays.setAll(columnSeeds, _ -> seeds.nextLong());
    blocks.write(
        y,
        (j, first, entries, length) -> {
          SplittableRandom random = new SplittableRandom(columnSeeds[j] + first);
          for (int i = 0; i < length; i++) {
            entries[i] = random.nextLong() * 0x1p-63;
          }
          return 0;
        });
  }
}
