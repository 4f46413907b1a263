package org.sparsetune.eigen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.sparsetune.Backend;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.solver.Eigenpairs;
import org.sparsetune.solver.Eigensolver;
import org.sparsetune.solver.SingularTriplets;
import org.sparsetune.solver.TruncatedSvd;

/** Random matrices of every rank and inertia, against Commons Math's dense decompositions. */
class EigensolverProperties {
  enum Kind {
    INDEFINITE,
    SEMIDEFINITE,
    THRICE_REPEATED
  }

  private static CsrMatrix matrix(Kind kind, int rows, int perRow, long seed) {
    CsrMatrix a = Matrices.symmetric(rows, perRow, seed);
    if (kind != Kind.THRICE_REPEATED) {
      return kind == Kind.INDEFINITE ? a : a.times(a);
    }
    int part = Math.ceilDiv(rows, 3);
    return Matrices.chain(
        3, part, Matrices.dense(Matrices.symmetric(part, perRow, seed)).getData());
  }

  private static Options options(long seed) {
    return Options.defaults().backend(seed % 4 == 0 ? Backend.SCALAR : Backend.AUTO);
  }

  @Property(tries = 150, seed = "1")
  void findsTheEndsOfTheSpectrum(
      @ForAll Kind kind,
      @ForAll @IntRange(min = 1, max = 120) int size,
      @ForAll @IntRange(min = 0, max = 3) int perRow,
      @ForAll @IntRange(min = 1, max = 30) int wanted,
      @ForAll boolean smallest,
      @ForAll boolean hasMass,
      @ForAll boolean isHidden,
      @ForAll long seed) {
    check(matrix(kind, size, perRow, seed), wanted, smallest, hasMass, isHidden, seed);
  }

  /** Only a matrix that is large beside the basis gets Lanczos. */
  @Property(tries = 40, seed = "3")
  void findsAFewOfALargerMatrix(
      @ForAll Kind kind,
      @ForAll @IntRange(min = 0, max = 3) int perRow,
      @ForAll @IntRange(min = 1, max = 12) int wanted,
      @ForAll boolean smallest,
      @ForAll boolean isHidden,
      @ForAll long seed) {
    check(matrix(kind, 170, perRow, seed), wanted, smallest, false, isHidden, seed);
  }

  private static void check(
      CsrMatrix a, int wanted, boolean smallest, boolean hasMass, boolean isHidden, long seed) {
    int rows = a.rows();
    int count = Math.min(wanted, rows);
    CsrMatrix mass = Matrices.identity(rows);
    Eigensolver solver =
        isHidden
            ? Eigensolver.of(new Matrices.Hidden(a), options(seed))
            : Eigensolver.of(a, options(seed));
    if (hasMass) {
      CsrMatrix root = Matrices.symmetric(rows, 1, seed + 1);
      mass = mass.plus(0.3, root.times(root));
      solver = isHidden ? solver.mass(new Matrices.Hidden(mass)) : solver.mass(mass);
    }

    Eigenpairs pairs = (smallest ? solver.smallest(count) : solver.largest(count)).orThrow();

    double[] all = Matrices.eigenvalues(a, mass);
    double scale = Math.max(-all[0], all[rows - 1]);
    int first = smallest ? 0 : rows - count;
    assertThat(pairs.values())
        .isSorted()
        .containsExactly(Arrays.copyOfRange(all, first, first + count), within(1e-9 * scale));
    assertThat(Matrices.orthonormalityError(pairs.vectors(), mass)).isLessThan(1e-12);
    for (int j = 0; j < count; j++) {
      double[] mx = Matrices.times(mass, pairs.vectors()[j]);
      double residual =
          Matrices.distance(Matrices.times(a, pairs.vectors()[j]), pairs.values()[j], mx)
              / Math.sqrt(Matrices.dot(mx, mx));
      assertThat(residual)
          .isLessThanOrEqualTo(1e-8 * Math.abs(pairs.values()[j]) + 1e-11 * scale)
          .isCloseTo(pairs.residuals()[j], within(1e-13 * scale));
    }
  }

  @Property(tries = 100, seed = "2")
  void findsTheLargestSingularTriplets(
      @ForAll @IntRange(min = 1, max = 100) int rows,
      @ForAll @IntRange(min = 1, max = 100) int cols,
      @ForAll @IntRange(min = 0, max = 4) int perRow,
      @ForAll @IntRange(min = 1, max = 25) int wanted,
      @ForAll @IntRange(min = 0, max = 12) int digits,
      @ForAll boolean isHidden,
      @ForAll long seed) {
    double[] weights = new double[cols];
    Arrays.setAll(weights, j -> j < 2 ? Math.pow(10, digits) : 1);
    CsrMatrix a = Matrices.random(rows, cols, perRow, seed).scaled(null, weights);
    int count = Math.min(wanted, Math.min(rows, cols));

    TruncatedSvd svd =
        isHidden
            ? TruncatedSvd.of(new Matrices.Hidden(a), options(seed))
            : TruncatedSvd.of(a, options(seed));
    SingularTriplets found = svd.largest(count).orThrow();

    double[] all = new SingularValueDecomposition(Matrices.dense(a)).getSingularValues();
    assertThat(Matrices.orthonormalityError(found.left(), Matrices.identity(rows)))
        .isLessThan(1e-12);
    assertThat(Matrices.orthonormalityError(found.right(), Matrices.identity(cols)))
        .isLessThan(1e-12);
    for (int j = 0; j < count; j++) {
      double sigma = found.values()[j];
      double bound = 1e-8 * all[j] + 1e-12 * all[0];
      assertThat(sigma).isCloseTo(all[j], within(bound));
      assertThat(Matrices.distance(Matrices.times(a, found.right()[j]), sigma, found.left()[j]))
          .isLessThanOrEqualTo(bound);
      assertThat(
              Matrices.distance(
                  Matrices.times(a.transpose(), found.left()[j]), sigma, found.right()[j]))
          .isLessThanOrEqualTo(bound);
    }
  }
}
