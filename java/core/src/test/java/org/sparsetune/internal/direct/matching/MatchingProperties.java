package org.sparsetune.internal.direct.matching;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.sparsetune.internal.matrix.SparseRows;

class MatchingProperties {
  /** Stores every entry, so that the zeros are stored ones. */
  private static SparseRows rows(double[][] a) {
    int n = a.length;
    return new SparseRows(
        IntStream.rangeClosed(0, n).map(i -> i * n).toArray(),
        IntStream.range(0, n * n).map(k -> k % n).toArray(),
        Arrays.stream(a).flatMapToDouble(Arrays::stream).toArray());
  }

  private static double[][] badlyScaled(int n, Random random) {
    double density = random.nextDouble();
    double[][] a = new double[n][n];
    for (double[] row : a) {
      Arrays.setAll(
          row, _ -> random.nextDouble() > density ? 0 : Math.pow(10, random.nextDouble(-8, 8)));
    }
    return a;
  }

  private static int rank(double[][] a, int row, int taken) {
    return row == a.length
        ? 0
        : IntStream.range(0, a.length)
            .filter(j -> (taken & (1 << j)) == 0)
            .map(j -> (a[row][j] == 0 ? 0 : 1) + rank(a, row + 1, taken | (1 << j)))
            .max()
            .orElseThrow();
  }

  /** Such a scaling proves that no other matching has a much greater product. */
  @Property(tries = 300, seed = "1")
  void theMatchedEntriesAreScaledToBeTheLargest(
      @ForAll @IntRange(max = 40) int n, @ForAll long seed) {
    double[][] a = badlyScaled(n, new Random(seed));
    Matching matching = Matching.of(rows(a));
    int matched = 0;
    for (int i = 0; i < n; i++) {
      int row = i;
      double[] scaled = new double[n];
      Arrays.setAll(scaled, j -> matching.rowScale()[row] * a[row][j] * matching.columnScale()[j]);
      int column = matching.columnOf()[i];
      assertThat(matching.rowOf()[column]).isEqualTo(i);
      assertThat(Arrays.stream(scaled).max().orElseThrow()).isLessThanOrEqualTo(1);
      matched += scaled[column] >= 0.0625 ? 1 : 0;
    }
    assertThat(matched).isEqualTo(matching.structuralRank());
  }

  @Property(tries = 200, seed = "2")
  void theRankIsThatOfTheBestPermutation(@ForAll @IntRange(max = 6) int n, @ForAll long seed) {
    double[][] a = badlyScaled(n, new Random(seed));
    assertThat(Matching.of(rows(a)).structuralRank()).isEqualTo(rank(a, 0, 0));
  }

  @Property(tries = 200, seed = "3")
  void aSymmetricScalingBoundsAllEntries(@ForAll @IntRange(max = 30) int n, @ForAll long seed) {
    double[][] a = badlyScaled(n, new Random(seed));
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < i; j++) {
        a[i][j] = a[j][i];
      }
    }
    double[] scale = Matching.symmetricScales(rows(a), null);
    for (int i = 0; i < n; i++) {
      int row = i;
      assertThat(IntStream.range(0, n).allMatch(j -> scale[row] * a[row][j] * scale[j] <= 1))
          .isTrue();
    }
  }

  /** One search for each row would take minutes. */
  @Example
  void aLargeRandomMatrixIsMatchedInFull() {
    int n = 100_000;
    Random random = new Random(1);
    int[] start = new int[n + 1];
    int[] column = new int[6 * n];
    for (int i = 0; i < n; i++) {
      int[] row =
          IntStream.concat(random.ints(5, 0, n), IntStream.of((i + 1) % n))
              .sorted()
              .distinct()
              .toArray();
      System.arraycopy(row, 0, column, start[i], row.length);
      start[i + 1] = start[i] + row.length;
    }
    SparseRows a = new SparseRows(start, column, random.doubles(6L * n).toArray());
    assertThat(Matching.of(a).structuralRank()).isEqualTo(n);
  }
}
