package org.sparsetune.internal.direct.kernel;

import static org.sparsetune.internal.direct.kernel.Trapezoid.STRIP;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The product of two strips with the Vector API. Nothing may touch this class unless the incubator
 * module is present. It multiplies and adds separately, since fused operations are very slow where
 * the CPU lacks them.
 */
final class VectorTileProduct extends TileProduct {
  private static final VectorSpecies<Double> SPECIES =
      DoubleVector.SPECIES_PREFERRED.length() > STRIP
          ? DoubleVector.SPECIES_512
          : DoubleVector.SPECIES_PREFERRED;

  private VectorTileProduct() {}

  static TileProduct create() {
    return new VectorTileProduct();
  }

  @Override
  void multiply(double[] a, int start, int step, double[] b, int depth, double[] tile) {
    for (int i = 0; i < STRIP; i += SPECIES.length()) {
      multiplyRows(a, start + i, step, b, depth, tile, i);
    }
  }

  private static void multiplyRows(
      double[] a, int start, int step, double[] b, int depth, double[] tile, int to) {
    DoubleVector s0 = DoubleVector.zero(SPECIES);
    DoubleVector s1 = s0;
    DoubleVector s2 = s0;
    DoubleVector s3 = s0;
    DoubleVector s4 = s0;
    DoubleVector s5 = s0;
    DoubleVector s6 = s0;
    DoubleVector s7 = s0;
    for (int k = 0, at = start; k < depth * STRIP; k += STRIP, at += step) {
      DoubleVector left = DoubleVector.fromArray(SPECIES, a, at);
      s0 = s0.add(left.mul(b[k]));
      s1 = s1.add(left.mul(b[k + 1]));
      s2 = s2.add(left.mul(b[k + 2]));
      s3 = s3.add(left.mul(b[k + 3]));
      s4 = s4.add(left.mul(b[k + 4]));
      s5 = s5.add(left.mul(b[k + 5]));
      s6 = s6.add(left.mul(b[k + 6]));
      s7 = s7.add(left.mul(b[k + 7]));
    }
    s0.intoArray(tile, to);
    s1.intoArray(tile, to + STRIP);
    s2.intoArray(tile, to + 2 * STRIP);
    s3.intoArray(tile, to + 3 * STRIP);
    s4.intoArray(tile, to + 4 * STRIP);
    s5.intoArray(tile, to + 5 * STRIP);
    s6.intoArray(tile, to + 6 * STRIP);
    s7.intoArray(tile, to + 7 * STRIP);
  }
}
