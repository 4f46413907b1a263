package org.sparsetune.internal.precond.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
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
      @ForAll boolean isThin,
      @ForAll boolean ownColumns,
      @ForAll long seed) {
    try (Csr a = band(width, strays, seed)) {
      BlockGraph graph = isThin ? BlockGraph.thin(a, 2) : BlockGraph.thick(a, 2, 2);
      ColouredBlocks blocks = graph.coloured(ownColumns);
      int phases = blocks.phaseStarts().length - 1;
      if (isThin || strays == 0) {
        assertThat(blocks.count()).isGreaterThan(2 * phases);
      }
      for (int phase = 0; phase < phases; phase++) {
        assertThat(clashes(a, blocks, phase, ownColumns)).isZero();
      }
    }
  }

  /** Counts the entries in a column that another block of their phase owns, or also reads. */
  private static int clashes(Csr a, ColouredBlocks blocks, int phase, boolean countsReaders) {
    int[] together =
        IntStream.range(blocks.phaseStarts()[phase], blocks.phaseStarts()[phase + 1])
            .map(blocks::inTurn)
            .toArray();
    int[] user = new int[ROWS];
    for (int block : together) {
      Arrays.fill(user, blocks.first(block), blocks.first(block + 1), block + 1);
    }
    int clashes = 0;
    for (int block : together) {
      for (long k = a.rowStart(blocks.first(block)); k < a.rowStart(blocks.first(block + 1)); k++) {
        int column = a.view().column(k);
        clashes += user[column] != 0 && user[column] != block + 1 ? 1 : 0;
        if (countsReaders) {
          user[column] = block + 1;
        }
      }
    }
    return clashes;
  }

  @Example
  void anOrderIsKeptForNewValuesAndNotForAnotherPattern() {
    KeptOrder kept = new KeptOrder(SweepOrder.Kind.LEVELLED);
    try (Csr a = band(50, 0, 1);
        Csr doubled = Scaling.of(a, 2, 1);
        Csr other = band(50, 0, 2)) {
      SweepOrder first = kept.of(a, a, 2);
      assertThat(kept.of(doubled, doubled, 2)).isSameAs(first);
      assertThat(kept.of(other, other, 2).places.oldIndices())
          .isEqualTo(SweepOrder.forFactors(other, SweepOrder.Kind.LEVELLED, 1).places.oldIndices())
          .isNotEqualTo(first.places.oldIndices());
    }
  }
}
