package org.sparsetune.solver;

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

/** Random matrices of every rank and inertia, against Commons Math's dense decompositions. */
class EigensolverProperties {
  enum Kind {
    INDEFINITE,
    SEMIDEFINITE,
    THRICE_REPEATED
  }

  private static CsrMatrix matrix(Kind kind, int rows, int perRow, long seed) {
    CsrMatrix a = Spectra.symmetric(rows, perRow, seed);
    if (kind != Kind.THRICE_REPEATED) {
      return kind == Kind.INDEFINITE ? a : a.times(a);
    }
    int part = Math.ceilDiv(rows, 3);
    return Spectra.chain(3, part, Spectra.dense(Spectra.symmetric(part, perRow, seed)).getData());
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
    CsrMatrix mass = Spectra.identity(rows);
    Eigensolver solver =
        isHidden
            ? Eigensolver.of(new Spectra.Hidden(a), options(seed))
            : Eigensolver.of(a, options(seed));
    if (hasMass) {
      CsrMatrix root = Spectra.symmetric(rows, 1, seed + 1);
      mass = mass.plus(0.3, root.times(root));
      solver = isHidden ? solver.mass(new Spectra.Hidden(mass)) : solver.mass(mass);
    }

    Eigenpairs pairs = (smallest ? solver.smallest(count) : solver.largest(count)).orThrow();

    double[] all = Spectra.eigenvalues(a, mass);
    double scale = Math.max(-all[0], all[rows - 1]);
    int first = smallest ? 0 : rows - count;
    assertThat(pairs.values())
        .isSorted()
        .containsExactly(Arrays.copyOfRange(all, first, first + count), within(1e-9 * scale));
    assertThat(Spectra.orthonormalityError(pairs.vectors(), mass)).isLessThan(1e-12);
    for (int j = 0; j < count; j++) {
      double[] mx = Spectra.times(mass, pairs.vectors()[j]);
      double residual =
          Spectra.distance(Spectra.times(a, pairs.vectors()[j]), pairs.values()[j], mx)
              / Math.sqrt(Spectra.dot(mx, mx));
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
    CsrMatrix a = Spectra.random(rows, cols, perRow, seed).scaled(null, weights);
    int count = Math.min(wanted, Math.min(rows, cols));

    TruncatedSvd svd =
        isHidden
            ? TruncatedSvd.of(new Spectra.Hidden(a), options(seed))
            : TruncatedSvd.of(a, options(seed));
    SingularTriplets found = svd.largest(count).orThrow();

    double[] all = new SingularValueDecomposition(Spectra.dense(a)).getSingularValues();
    assertThat(Spectra.orthonormalityError(found.left(), Spectra.identity(rows))).isLessThan(1e-12);
    assertThat(Spectra.orthonormalityError(found.right(), Spectra.identity(cols)))
        .isLessThan(1e-12);
    for (int j = 0; j < count; j++) {
      double sigma = found.values()[j];
      double bound = 1e-8 * all[j] + 1e-12 * all[0];
      assertThat(sigma).isCloseTo(all[j], within(bound));
      assertThat(Spectra.distance(Spectra.times(a, found.right()[j]), sigma, found.left()[j]))
          .isLessThanOrEqualTo(bound);
      assertThat(
              Spectra.distance(
                  Spectra.times(a.transpose(), found.left()[j]), sigma, found.right()[j]))
          .isLessThanOrEqualTo(bound);
    }
  }
}
