package org.sparsetune.internal.precond.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.sparsetune.internal.algebra.Scaling;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Triplets;

class SweepOrderProperties {
  /** Even the narrowest band then has entries for more than one group of blocks. */
  private static final int ROWS = 100_000;

  /** Returns a band with a random pattern that is not symmetric, and a few entries outside it. */
  private static Csr band(int width, int strays, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    try (Triplets entries = new Triplets(ROWS, ROWS)) {
      for (int k = 0; k < 6 * ROWS; k++) {
        entries.add(k / 6, Math.clamp(k / 6L + random.nextInt(-width, width), 0, ROWS - 1), 1);
      }
      for (int k = 0; k < strays; k++) {
        entries.add(random.nextInt(ROWS), random.nextInt(ROWS), 1);
      }
      return entries.build(false, 1);
    }
  }

  @Property(tries = 25, seed = "7882511596806868483")
  void noEntryJoinsTwoBlocksOfOneColour(
      @ForAll @IntRange(min = 1, max = 700) int width,
      @ForAll @IntRange(max = 6) int strays,
      @ForAll boolean ownColumns,
      @ForAll long seed) {
    try (Csr a = band(width, strays, seed)) {
      ColouredBlocks blocks = ColouredBlocks.of(a, new Reach(a, 2), ownColumns);
      if (strays == 0) {
        assertThat(blocks.colour().length)
            .isGreaterThan(2 * Arrays.stream(blocks.colour()).max().orElseThrow() + 2);
      }
      assertThat(clashes(a, blocks, ownColumns)).isZero();
    }
  }

  /** Counts the entries in a column that another block of their colour owns, or also reads. */
  private static int clashes(Csr a, ColouredBlocks blocks, boolean countsReaders) {
    int count = blocks.colour().length;
    int[][] user = new int[count][ROWS];
    for (int block = 0; block < count; block++) {
      Arrays.fill(
          user[blocks.colour()[block]],
          blocks.first()[block],
          blocks.first()[block + 1],
          block + 1);
    }
    int clashes = 0;
    for (int block = 0; block < count; block++) {
      int[] ofColour = user[blocks.colour()[block]];
      for (long k = a.rowStart(blocks.first()[block]);
          k < a.rowStart(blocks.first()[block + 1]);
          k++) {
        int column = a.view().column(k);
        clashes += ofColour[column] != 0 && ofColour[column] != block + 1 ? 1 : 0;
        if (countsReaders) {
          ofColour[column] = block + 1;
        }
      }
    }
    return clashes;
  }

  @Example
  void anOrderIsKeptForNewValuesAndNotForAnotherPattern() {
    KeptOrder kept = new KeptOrder(SweepOrder.Kind.COLOURED);
    try (Csr a = band(50, 0, 1);
        Csr doubled = Scaling.of(a, 2, 1);
        Csr other = band(50, 0, 2)) {
      SweepOrder first = kept.of(a, a, 2);
      assertThat(kept.of(doubled, doubled, 2)).isSameAs(first);
      assertThat(kept.of(other, other, 2).places.oldIndices())
          .isEqualTo(new SweepOrder(other, SweepOrder.Kind.COLOURED, 1).places.oldIndices())
          .isNotEqualTo(first.places.oldIndices());
    }
  }
}
