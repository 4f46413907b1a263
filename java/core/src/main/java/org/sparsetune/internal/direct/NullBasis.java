package org.sparsetune.internal.direct;

import java.util.Arrays;
import java.util.Collections;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.direct.factors.Factorisation;

/**
 * An orthonormal basis of a singular matrix's null space, or of its transpose's, with rows and
 * columns scaled alike. The factors alone hold each free unknown at zero, and leave all of b that
 * is outside the range in its row. Both can be far larger than they need be.
 */
final class NullBasis {
  /** A basis with more entries than this, or that takes more arithmetic, is left empty. */
  private static final double MAX_ENTRIES = 3e7;

  private static final double MAX_FLOPS = 2e9;

  private static final int MAX_NAMED = 10;

  private final Vectors vectors = new Vectors(1);
  private final double[] scales;
  private final double[][] basis;
  private final int[] free;
  private final int planes;

  NullBasis(Factorisation factors, boolean transposed) {
    scales = transposed ? factors.rowScales() : factors.columnScales();
    free = factors.freeUnknowns();
    planes = factors.planes();
    double entries = (double) free.length * scales.length;
    boolean isAffordable = entries <= MAX_ENTRIES && entries * free.length <= MAX_FLOPS;
    basis = new double[isAffordable ? free.length : 0][];
    for (int k = 0; k < basis.length; k++) {
      double[] weights = new double[free.length];
      weights[k] = 1;
      double[] vector = factors.nullVector(weights, transposed);
      Arrays.setAll(vector, i -> vector[i] / scales[i]);
      removeFirst(k, vector);
      removeFirst(k, vector);
      double length = vectors.norm(vector);
      Arrays.setAll(vector, i -> vector[i] / length);
      basis[k] = vector;
    }
  }

  /** Removes a solution's part in this null space. */
  void removeFromSolution(double[] x) {
    Arrays.setAll(x, i -> x[i] / scales[i]);
    removeFirst(basis.length, x);
    Arrays.setAll(x, i -> x[i] * scales[i]);
  }

  /** Removes what lies outside the range of the transpose of the matrix with this null space. */
  void removeFromRightHandSide(double[] b) {
    Arrays.setAll(b, i -> b[i] * scales[i]);
    removeFirst(basis.length, b);
    Arrays.setAll(b, i -> b[i] / scales[i]);
  }

  private void removeFirst(int count, double[] vector) {
    for (int k = 0; k < count; k++) {
      vectors.combine(-vectors.dot(null, basis[k], vector), basis[k], 1, vector);
    }
  }

  /**
   * Returns one unknown for each dimension, ascending: each moves most once those before are held.
   */
  int[] mostFree() {
    int[] unknowns = free.clone();
    double[][] motions = Arrays.stream(basis).map(double[]::clone).toArray(double[][]::new);
    for (int k = 0; k < motions.length; k++) {
      // A complex unknown is held in both its parts.
      int unknown = k % planes == 0 ? Vectors.largestAt(motions[k]) : unknowns[k - 1] ^ 1;
      for (int later = k + 1; k % planes != 0 && later < motions.length; later++) {
        if (Math.abs(motions[later][unknown]) > Math.abs(motions[k][unknown])) {
          Collections.swap(Arrays.asList(motions), k, later);
        }
      }
      for (int later = k + 1; later < motions.length; later++) {
        vectors.combine(
            -motions[later][unknown] / motions[k][unknown], motions[k], 1, motions[later]);
      }
      unknowns[k] = unknown;
    }
    return Arrays.stream(unknowns).map(unknown -> unknown / planes).distinct().sorted().toArray();
  }

  /** Names the first of the {@link #mostFree} unknowns. */
  String describe() {
    int[] unknowns = mostFree();
    String listed = Arrays.toString(Arrays.copyOf(unknowns, Math.min(unknowns.length, MAX_NAMED)));
    String named = listed.substring(1, listed.length() - 1);
    int more = unknowns.length - MAX_NAMED;
    return unknowns.length == 1
        ? "unknown " + named + " is free to move"
        : "unknowns " + named + (more > 0 ? " and " + more + " more" : "") + " are free to move";
  }
}
