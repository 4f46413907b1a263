package org.sparsetune.internal.precond.multigrid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.matrix.Triplets;

/** The transfers and their Galerkin product against dense arithmetic. */
class GalerkinProperties {
  @Property(tries = 60, seed = "1")
  void itEqualsTheDenseProductAndCarriesTheModes(
      @ForAll @IntRange(min = 2, max = 60) int nodes,
      @ForAll @IntRange(min = 1, max = 4) int blockSize,
      @ForAll @IntRange(max = 8) int vectors,
      @ForAll boolean isSmoothed,
      @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    NearNullVectors modes =
        vectors == 0
            ? NearNullVectors.CONSTANT
            : new NearNullVectors(
                blockSize,
                vectors,
                random.doubles((long) nodes * blockSize * vectors, -1, 1).toArray());
    try (Csr graph = lopsided(nodes, random);
        Csr a = lopsided(nodes * modes.blockSize(), random)) {
      Strength strength = new Strength(graph, 2);
      Aggregates groups = new Aggregates(graph, strength, 0.25, 2);
      assertThat(groups.count).isPositive();
      CompressedRows weights =
          isSmoothed
              ? Weights.smoothed(graph, strength, groups, 2)
              : Weights.plain(groups.of, groups.count, 2);

      try (Transfer ofNodes = Transfer.of(weights, weights, 2)) {
        assertProduct(ofNodes, graph);
        if (!modes.isConstant()) {
          NearNullVectors coarse = modes.onAggregates(groups.count);
          try (Transfer blended = ModeBlender.blend(modes, coarse, ofNodes.weights(), 2)) {
            assertProduct(blended, a);
            assertCarries(blended, coarse, modes, dense(weights));
          }
        }
      }
    }
  }

  /** The hub's aggregate has more rows than a panel, and more columns than a new table of sums. */
  @Example
  void itEqualsTheDenseProductAroundAHub() {
    int rows = 6000;
    int[] groupOf = new int[rows];
    double[][] expected = new double[21][21];
    Arrays.setAll(groupOf, row -> row < rows / 2 ? 1 : 2 + row % 20);
    try (Triplets entries = new Triplets(rows, rows)) {
      for (int row = 0; row < rows; row++) {
        for (int[] entry :
            new int[][] {{row, row, 4}, {row, (7 * row + 1) % rows, -1}, {rows / 4, row, -row}}) {
          entries.add(entry[0], entry[1], entry[2]);
          expected[groupOf[entry[0]] - 1][groupOf[entry[1]] - 1] += entry[2];
        }
      }
      CompressedRows weights = Weights.plain(groupOf, 21, 2);
      try (Csr a = entries.build(false, 1);
          Transfer transfer = Transfer.of(weights, weights, 2);
          Csr found = transfer.galerkin(a, 2)) {
        assertThat(dense(found)).isDeepEqualTo(expected);
      }
    }
  }

  private static void assertProduct(Transfer transfer, Csr a) {
    double[][] p = dense(transfer.prolongator());
    double[][] transposed = new double[p[0].length][p.length];
    for (int j = 0; j < transposed.length; j++) {
      int column = j;
      Arrays.setAll(transposed[j], i -> p[i][column]);
    }
    try (Csr found = transfer.galerkin(a, 2)) {
      assertNear(dense(found), times(times(transposed, dense(a)), p));
    }
  }

  /** P takes the coarse modes to the fine ones, times the sum of each node's weights. */
  private static void assertCarries(
      Transfer transfer, NearNullVectors coarse, NearNullVectors fine, double[][] weights) {
    double[][] expected = dense(fine);
    for (int row = 0; row < expected.length; row++) {
      double sum = Arrays.stream(weights[row / fine.blockSize()]).sum();
      expected[row] = Arrays.stream(expected[row]).map(entry -> sum * entry).toArray();
    }
    assertNear(times(dense(transfer.prolongator()), dense(coarse)), expected);
  }

  private static void assertNear(double[][] found, double[][] expected) {
    assertThat(found.length).isEqualTo(expected.length);
    for (int row = 0; row < found.length; row++) {
      assertThat(found[row]).as("row %d", row).containsExactly(expected[row], within(1e-10));
    }
  }

  private static double[][] times(double[][] a, double[][] b) {
    double[][] product = new double[a.length][b[0].length];
    for (int i = 0; i < a.length; i++) {
      for (int k = 0; k < b.length; k++) {
        for (int j = 0; j < b[k].length; j++) {
          product[i][j] += a[i][k] * b[k][j];
        }
      }
    }
    return product;
  }

  private static double[][] dense(NearNullVectors modes) {
    int count = modes.count();
    return IntStream.range(0, modes.entries().length / count)
        .mapToObj(row -> Arrays.copyOfRange(modes.entries(), row * count, (row + 1) * count))
        .toArray(double[][]::new);
  }

  private static double[][] dense(CompressedRows matrix) {
    return IntStream.range(0, matrix.rows())
        .mapToObj(row -> denseRow(matrix, row))
        .toArray(double[][]::new);
  }

  /** A column that is listed twice loses a part, and so fails the test. */
  private static double[] denseRow(CompressedRows matrix, int row) {
    RowCells cells = new RowCells(matrix);
    double[] dense = new double[matrix.cols()];
    for (long k = cells.rowStart(row); k < cells.rowEnd(row); k++) {
      dense[cells.column(k)] = cells.value(k);
    }
    return dense;
  }

  /** Returns an unsymmetric matrix in which each row is strongly coupled to the next. */
  private static Csr lopsided(int rows, SplittableRandom random) {
    try (Triplets entries = new Triplets(rows, rows)) {
      for (int row = 0; row < rows; row++) {
        entries.add(row, row, 4);
        entries.add(row, (row + 1) % rows, -3);
        for (int extra = random.nextInt(5); extra > 0; extra--) {
          entries.add(row, random.nextInt(rows), random.nextDouble(-0.9, 0.3));
        }
      }
      return entries.build(false, 1);
    }
  }
}
