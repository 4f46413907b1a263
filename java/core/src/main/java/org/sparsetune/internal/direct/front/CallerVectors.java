package org.sparsetune.internal.direct.front;

/** Some vectors in the caller's numbering and units, as the fronts of a substitution meet them. */
final class CallerVectors {
  private final Front[] fronts;
  private final int[] first;
  private final int[] old;
  private final double[] scales;
  private final double[][] vectors;
  private final int lanes;
  private final boolean isComplex;
  private final double imaginarySign;

  /** Takes one side's scales in the new numbering. */
  CallerVectors(
      FrontTree factors,
      int side,
      double[] scales,
      double[][] vectors,
      int lanes,
      boolean conjugates) {
    fronts = factors.fronts;
    first = factors.tree.fronts.first;
    old = factors.tree.order[side].oldIndices();
    this.scales = scales;
    this.vectors = vectors;
    this.lanes = lanes;
    isComplex = factors.type.planes == 2;
    imaginarySign = conjugates ? -1 : 1;
  }

  /** Adds their entries to a front's own rows. */
  void add(int index, double[] w) {
    int step = isComplex ? 2 * lanes : lanes;
    for (int lane = 0; lane < vectors.length; lane++) {
      double[] vector = vectors[lane];
      int at = fronts[index].inherited * step + lane;
      for (int i = first[index], end = first[index + 1]; i != end; i++, at += step) {
        if (isComplex) {
          w[at] += vector[2 * old[i]] * scales[i];
          w[at + lanes] += vector[2 * old[i] + 1] * scales[i] * imaginarySign;
        } else {
          w[at] += vector[old[i]] * scales[i];
        }
      }
    }
  }

  /** Sets their entries from a front's own rows. */
  void set(int index, double[] w) {
    int step = isComplex ? 2 * lanes : lanes;
    for (int lane = 0; lane < vectors.length; lane++) {
      double[] vector = vectors[lane];
      int at = fronts[index].inherited * step + lane;
      for (int i = first[index], end = first[index + 1]; i != end; i++, at += step) {
        if (isComplex) {
          vector[2 * old[i]] = w[at] * scales[i];
          vector[2 * old[i] + 1] = w[at + lanes] * scales[i] * imaginarySign;
        } else {
          vector[old[i]] = w[at] * scales[i];
        }
      }
    }
  }
}
