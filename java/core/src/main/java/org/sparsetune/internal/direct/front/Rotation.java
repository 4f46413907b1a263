package org.sparsetune.internal.direct.front;

import org.sparsetune.internal.direct.factors.Planes;
import org.sparsetune.internal.direct.kernel.EntryType;

/**
 * Turns a 2x2 pivot into two single ones. It multiplies the second row by a phase, which is a
 * complex number of size 1, and then rotates the two rows. The columns follow as their mirror
 * images do.
 *
 * @param pivot the first of the two rows
 */
record Rotation(int pivot, double phaseRe, double phaseIm, double cosine, double sine) {
  /**
   * Finds the rotation for a pivot and the next, which is small if their block is nearly diagonal,
   * and applies it to their columns from the diagonal down.
   */
  static Rotation diagonalise(int pivot, Line first, Line second, int rows, EntryType type) {
    int partner = pivot + 1;
    double[] phase = phase(pivot, first, second, type);
    if (type.planes == 2) {
      second.multiply(partner, rows, phase[0], type.mirror(1) * phase[1]);
      second.multiply(partner, partner + 1, phase[0], phase[1]);
      first.multiply(partner, partner + 1, phase[0], phase[1]);
    }
    // The phase has made this ratio real.
    double coupling = first.size(partner);
    double gap =
        (second.re(partner) - first.re(pivot)) * (first.re(partner) / coupling)
            + (second.im(partner) - first.im(pivot)) * (first.im(partner) / coupling);
    double ratio = gap / (2 * coupling);
    double tangent = Math.copySign(1, ratio) / (Math.abs(ratio) + Math.sqrt(1 + ratio * ratio));
    double cosine = 1 / Math.sqrt(1 + tangent * tangent);
    double sine = tangent * cosine;
    int planes = type.planes;
    for (int at = partner * planes; at < (partner + 1) * planes; at++) {
      first.values[at - planes] -= tangent * first.values[at];
      second.values[at] += tangent * first.values[at];
      first.values[at] = 0;
    }
    for (int at = (partner + 1) * planes; at < rows * planes; at++) {
      double kept = first.values[at];
      first.values[at] = cosine * kept - sine * second.values[at];
      second.values[at] = sine * kept + cosine * second.values[at];
    }
    return new Rotation(pivot, phase[0], phase[1], cosine, sine);
  }

  /**
   * For the block [a b; b c], the phase is that of the conjugate of c b̄ + ā b, and for a Hermitian
   * one that of b̄.
   */
  private static double[] phase(int pivot, Line first, Line second, EntryType type) {
    int partner = pivot + 1;
    double re = first.re(partner);
    double im = first.im(partner);
    if (type == EntryType.COMPLEX) {
      double sumRe = second.re(partner) + first.re(pivot);
      double sumIm = second.im(partner) + first.im(pivot);
      double gapRe = second.re(partner) - first.re(pivot);
      double gapIm = second.im(partner) - first.im(pivot);
      re = sumRe * first.re(partner) + sumIm * first.im(partner);
      im = gapIm * first.re(partner) - gapRe * first.im(partner);
    }
    double size = Planes.size(re, im);
    return type.planes == 1 || size < Double.MIN_NORMAL
        ? new double[] {1, 0}
        : new double[] {re / size, -im / size};
  }

  /** Applies it to the rows of some vectors that lie side by side. */
  void apply(double[] w, int lanes, int planes) {
    applyPhase(w, lanes, planes);
    rotate(w, lanes * planes, sine);
  }

  void applyTransposed(double[] w, int lanes, int planes) {
    rotate(w, lanes * planes, -sine);
    applyPhase(w, lanes, planes);
  }

  private void applyPhase(double[] w, int lanes, int planes) {
    if (planes == 2) {
      Planes.multiply(w, (pivot + 1) * 2 * lanes, lanes, phaseRe, phaseIm);
    }
  }

  private void rotate(double[] w, int step, double signedSine) {
    for (int at = pivot * step, end = at + step; at != end; at++) {
      double first = w[at];
      w[at] = cosine * first - signedSine * w[at + step];
      w[at + step] = signedSine * first + cosine * w[at + step];
    }
  }
}
