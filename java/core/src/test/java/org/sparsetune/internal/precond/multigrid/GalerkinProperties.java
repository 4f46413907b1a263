package org.sparsetune.internal.precond.multigrid;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.sparsetune.internal.algebra.Product;
import org.sparsetune.internal.algebra.Transpose;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.matrix.Triplets;

/** The Galerkin product against the general one, which takes P as an ordinary matrix. */
class GalerkinProperties {
  @Property(tries = 60, seed = "1")
  void itEqualsTheGeneralProduct(
      @ForAll @IntRange(min = 2, max = 150) int nodes,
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
      Weights weights =
          isSmoothed
              ? Weights.smoothed(graph, strength, groups, 2)
              : Weights.plain(groups.of, groups.count, 2);
      Prolongator p = modes.coarsen(weights, 2).prolongator();
      assertProduct(p, a, p);
      if (p.isScalar()) {
        assertProduct(Prolongator.scalar(Weights.plain(groups.of, groups.count, 2)), a, p);
      }
    }
  }

  /** The hub's aggregate has more rows than a panel, and more columns than a new table of sums. */
  @Example
  void itEqualsTheGeneralProductAroundAHub() {
    int rows = 6000;
    int[] groupOf = new int[rows];
    try (Triplets entries = new Triplets(rows, rows)) {
      for (int row = 0; row < rows; row++) {
        groupOf[row] = row < rows / 2 ? 1 : 2 + row % 20;
        entries.add(row, row, 4);
        entries.add(row, (7 * row + 1) % rows, -1);
        entries.add(rows / 4, row, -0.001 * row);
      }
      try (Csr a = entries.build(false, 1)) {
        Prolongator p = Prolongator.scalar(Weights.plain(groupOf, 21, 2));
        assertProduct(p, a, p);
      }
    }
  }

  private static void assertProduct(Prolongator left, Csr a, Prolongator right) {
    try (Csr r = matrixOf(left, a.rows());
        Csr transposed = Transpose.of(r, 1);
        Csr p = matrixOf(right, a.rows());
        Csr expected = Product.of(transposed, a, p, 1);
        CompressedRows found =
            left.equals(right)
                ? Galerkin.product(a, right, 2)
                : Galerkin.product(left.weights(), a, right.weights(), 2)) {
      assertThat(found.rows()).isEqualTo(expected.rows());
      for (int row = 0; row < found.rows(); row++) {
        double[] wanted = denseRow(expected, row);
        double[] got = denseRow(found, row);
        double size = Arrays.stream(wanted).map(Math::abs).sum();
        double gap =
            IntStream.range(0, got.length).mapToDouble(j -> Math.abs(got[j] - wanted[j])).sum();
        assertThat(gap).as("row %d", row).isLessThanOrEqualTo(1e-11 * size);
      }
    }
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

  private static Csr matrixOf(Prolongator p, int rows) {
    try (Triplets entries = new Triplets(rows, p.cols())) {
      Weights weights = p.weights();
      for (int slot = 0; slot < weights.weight.length; slot++) {
        for (int row = 0; row < p.blockSize(); row++) {
          for (int mode = 0; mode < p.modes(); mode++) {
            entries.add(
                weights.node(slot) * p.blockSize() + row,
                weights.aggregate[slot] * p.modes() + mode,
                p.values()[p.at(slot, row) + mode]);
          }
        }
      }
      return entries.build(false, 1);
    }
  }
}
