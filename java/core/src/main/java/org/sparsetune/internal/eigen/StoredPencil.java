package org.sparsetune.internal.eigen;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.Sum;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.matrix.ArrayInput;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.tune.TunedOperator;

/** The entries of A and M, in the caller's units. The mass is the identity if none was given. */
record StoredPencil(Csr matrix, Csr mass, Resources resources) implements AutoCloseable {
  /** Shares the entries of both operators, or returns null if one of them hides its own. */
  static @Nullable StoredPencil of(Operator matrix, @Nullable Operator mass, Resources resources) {
    if (!(matrix instanceof TunedOperator a) || !(mass == null || mass instanceof TunedOperator)) {
      return null;
    }
    Csr m =
        mass instanceof TunedOperator given ? given.shareMatrix() : identity(a.rows(), resources);
    return new StoredPencil(a.shareMatrix(), m, resources);
  }

  private static Csr identity(int rows, Resources resources) {
    int[] indices = IntStream.rangeClosed(0, rows).toArray();
    double[] ones = new double[rows];
    Arrays.fill(ones, 1);
    return ArrayInput.copy(rows, rows, indices, indices, ones, resources.threads());
  }

  /** Returns A - σ M, for a shift of a scaled problem. */
  Csr shifted(Problem problem, double shift) {
    double weight = -shift * (problem.massFactor() / problem.matrix().factor());
    return Sum.of(matrix, weight, mass, resources.threads());
  }

  /** Returns whether A times a sign has the diagonal of a semidefinite matrix. */
  boolean mayBeSemidefinite(int sign) {
    return everyRow((diagonal, rest) -> sign * diagonal > 0 || (diagonal == 0 && rest == 0));
  }

  /** Returns whether no diagonal entry of A is outweighed by its row, as in a graph's Laplacian. */
  boolean isDiagonallyDominant() {
    return everyRow((diagonal, rest) -> diagonal >= (1 - 1e-6) * rest);
  }

  private interface RowTest {
    /** Takes a row's diagonal entry, and the sum of the sizes of its others. */
    boolean holds(double diagonal, double rest);
  }

  private boolean everyRow(RowTest test) {
    RowPanel panel = new RowPanel();
    for (int from = 0; from < matrix.rows(); ) {
      from = panel.read(matrix, from, matrix.rows());
      for (int i = 0; i < panel.rows; i++) {
        if (!holds(test, panel, i)) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean holds(RowTest test, RowPanel panel, int i) {
    double diagonal = 0;
    double rest = 0;
    for (int k = panel.start[i]; k < panel.start[i + 1]; k++) {
      if (panel.columns[k] == panel.first + i) {
        diagonal = panel.values[k];
      } else {
        rest += Math.abs(panel.values[k]);
      }
    }
    return test.holds(diagonal, rest);
  }

  @Override
  public void close() {
    matrix.close();
    mass.close();
  }
}
