package org.sparsetune;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.sparsetune.internal.format.renumbered.Renumbering;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.PrefixSums;
import org.sparsetune.internal.matrix.Triplets;
import org.sparsetune.internal.runtime.Job;
import org.sparsetune.internal.runtime.Recorder;
import org.sparsetune.internal.runtime.Workers;

/** Work that is cut for more processors than the machine has, and run in the least likely order. */
class ManyProcessorsProperties {
  private record Backwards(int processors) implements Recorder {
    @Override
    public void phase(Job job, int first, int count, int threads) {
      IntStream.range(0, count).forEach(i -> job.run(first + count - 1 - i, i % threads));
    }

    @Override
    public void tree(Job job, int[] parent, boolean isUpward, int threads) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void loop(Job piece, int count) {
      throw new UnsupportedOperationException();
    }
  }

  private static <T> T on(int processors, Supplier<T> work) {
    List<T> result = new ArrayList<>();
    Workers.record(new Backwards(processors), () -> result.add(work.get()));
    return result.getFirst();
  }

  @Property(tries = 10, seed = "1")
  void prefixSumsAreTheSerialOnes(
      @ForAll @IntRange(min = 1, max = 64) int processors, @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    long[] numbers = random.longs(random.nextInt(1, 300_000), 0, 100).toArray();
    long[] expected = numbers.clone();
    Arrays.parallelPrefix(expected, Long::sum);
    assertThat(
            on(processors, () -> PrefixSums.accumulate(MemorySegment.ofArray(numbers), processors)))
        .isEqualTo(expected[expected.length - 1]);
    assertThat(numbers).isEqualTo(expected);
  }

  /** With duplicates, each sum must be taken in the order in which its terms were added. */
  @Property(tries = 8, seed = "2")
  void newValuesAreSummedInTheirOrder(
      @ForAll @IntRange(min = 2, max = 64) int processors,
      @ForAll boolean duplicates,
      @ForAll long seed) {
    int side = 499;
    SplittableRandom random = new SplittableRandom(seed);
    int[] cells = new int[200_000];
    Arrays.setAll(cells, k -> duplicates ? random.nextInt(40_000) : 7919 * k % (side * side));
    double[] values = random.doubles(cells.length, -1, 1).toArray();
    double[] expected = new double[side * side];
    try (Triplets triplets = new Triplets(side, side)) {
      for (int k = 0; k < cells.length; k++) {
        triplets.add(cells[k] / side, cells[k] % side, 2);
        expected[cells[k]] += values[k];
      }
      try (Csr old = on(processors, () -> triplets.build(true, processors));
          Csr next = on(processors, () -> old.withValues(values, processors))) {
        double[] found = new double[expected.length];
        Arrays.setAll(found, cell -> next.view().entry(cell / side, cell % side));
        assertThat(found).isEqualTo(expected);
      }
    }
  }

  @Property(tries = 4, seed = "3")
  void aRenumberingIsTheSame(
      @ForAll @IntRange(min = 3, max = 64) int processors, @ForAll long seed) {
    int rows = 90_000;
    SplittableRandom random = new SplittableRandom(seed);
    try (Triplets triplets = new Triplets(rows, rows)) {
      for (int k = 0; k < 3 * rows; k++) {
        triplets.add(k / 3, random.nextInt(rows), 1);
      }
      try (Csr a = on(processors, () -> triplets.build(false, processors))) {
        Renumbering alone = new Renumbering(a, 1, 1);
        Renumbering shared = on(processors, () -> new Renumbering(a, 1, processors));
        assertThat(shared.order().oldIndices()).isEqualTo(alone.order().oldIndices());
        assertThat(shared.rowStart(rows / 2)).isEqualTo(alone.rowStart(rows / 2));
        assertThat(shared.rowStart(rows)).isEqualTo(a.nonzeros());
      }
    }
  }
}
