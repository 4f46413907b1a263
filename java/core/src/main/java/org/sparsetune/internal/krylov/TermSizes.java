package org.sparsetune.internal.krylov;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.dense.Probes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.dense.Workspace;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.order.Permutation;

/**
 * Measures the 2-norm of the terms a[i][j] x[j] in each row of a product, to which its rounding is
 * in proportion.
 *
 * <p>Where the entries are hidden, entry i of A s is about that large for s = x times random signs
 * (Bradley and Murray, "Matrix-free approximate equilibration", 2011). A row's terms can cancel in
 * one such product, so the largest of several counts.
 */
record TermSizes(Operator operator, Vectors vectors, Workspace work) {
  /** This many rarely all fall far short of a norm, and that only makes the tests stricter. */
  static final int MAX_PROBES = 6;

  /** Sets the sizes for x, in the operator's numbering. */
  void measure(double[] x, double[] sizes) {
    if (operator.readEntries(a -> fromEntries(a, x, sizes)) == null) {
      Arrays.fill(sizes, 0);
      for (int k = 0; k < MAX_PROBES; k++) {
        raise(k, x, sizes);
      }
    }
  }

  private double[] fromEntries(RowCells a, double[] x, double[] sizes) {
    Permutation numbering = operator.numbering();
    if (numbering == null) {
      if (sizes.length > a.rows()) {
        // The rows of a damping follow the stored ones, and have one term each.
        operator.apply(x, sizes);
        Arrays.setAll(sizes, i -> Math.abs(sizes[i]));
      }
      return RowValues.norms(a, x, sizes, vectors.threads);
    }
    try (Workspace.Scope scope = work.open()) {
      double[] stored = scope.take(sizes.length);
      numbering.toOld(x, sizes, vectors);
      numbering.toNew(RowValues.norms(a, sizes, stored, vectors.threads), sizes, vectors);
      return sizes;
    }
  }

  /**
   * Raises the sizes to those of one product, for which a null x stands for ones. It returns a hash
   * of all the product's bits.
   */
  long raise(int number, double @Nullable [] x, double[] sizes) {
    try (Workspace.Scope scope = work.open()) {
      double[] probe = scope.take(operator.cols());
      double[] product = scope.take(sizes.length);
      Probes.fill(vectors, number, probe);
      if (x != null) {
        vectors.scale(1, x, probe, probe);
      }
      operator.apply(probe, product);
      long hash = 0;
      for (int i = 0; i < sizes.length; i++) {
        sizes[i] = Math.max(sizes[i], Math.abs(product[i]));
        long bits = Double.doubleToRawLongBits(product[i]);
        hash += bits ^ (bits >>> 29);
      }
      return hash;
    }
  }

  /** Estimates the first rows' norms from products, and stops as soon as they prove alike. */
  Norms estimateRows(double[] firstSizes, int counted) {
    Norms norms = Norms.of(firstSizes.clone(), counted);
    for (int k = 1; k < MAX_PROBES && norms.weights != null; k++) {
      raise(k, null, firstSizes);
      norms = Norms.of(firstSizes.clone(), counted);
    }
    return norms;
  }
}
