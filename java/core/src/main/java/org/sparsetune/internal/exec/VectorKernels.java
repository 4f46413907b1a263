package org.sparsetune.internal.exec;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.format.mirrored.MirroredDiagonalLayout;
import org.sparsetune.internal.format.slices.SliceLayout;
import org.sparsetune.internal.format.tile.Tile;

/** The Vector API kernels. Nothing may touch this class unless the incubator module is present. */
final class VectorKernels {
  private static final int HEIGHT = Tile.HEIGHT;

  /** A slice is two vectors side by side, or on narrow CPUs two such pairs, one after the other. */
  static final VectorSpecies<Double> SPECIES =
      DoubleVector.SPECIES_PREFERRED.length() >= 4
          ? DoubleVector.SPECIES_256
          : DoubleVector.SPECIES_128;

  static final int LANES = SPECIES.length();

  private VectorKernels() {}

  static int preferredBits() {
    return DoubleVector.SPECIES_PREFERRED.vectorBitSize();
  }

  static Kernels kernels() {
    String isa = "vector" + SPECIES.vectorBitSize();
    return new JavaKernels(Kernels.Kind.VECTOR, isa, Precision.DOUBLE, JavaKernels.SCALAR.byName())
        .with(VectorKernels::shared, SliceLayout.DIAGONALS, SliceLayout.COLUMNS, SliceLayout.RUNS)
        .with(VectorDiagonals::stencils, SliceLayout.STENCILS)
        .with(VectorDiagonals::mirrored, MirroredDiagonalLayout.MIRRORED_DIAGONALS);
  }

  /** Multiplies and adds separately, since fused ones are very slow where the CPU lacks them. */
  private static void shared(JavaTile tile, double[] x, int xOffset, double[] out, int outOffset) {
    int[] index = tile.index();
    double[] values = tile.values();
    int codes = tile.codes();
    boolean broadcast = tile.layout() == SliceLayout.COLUMNS;
    boolean oneRow = tile.layout() == SliceLayout.RUNS;
    for (int left = tile.count(), slice = 0, firstStep = 0; left > 0; left--) {
      int steps = index[slice];
      int row = outOffset + index[slice + 1];
      double total = 0;
      for (int lane = 0; lane < HEIGHT; lane += 2 * LANES) {
        DoubleVector low = DoubleVector.zero(SPECIES);
        DoubleVector high = DoubleVector.zero(SPECIES);
        for (int s = 0; s != steps; s++) {
          int v = lane + (codes > 0 ? index[codes + firstStep + s] : (firstStep + s) * HEIGHT);
          int column = xOffset + index[slice + 2 + s];
          DoubleVector lowValues = DoubleVector.fromArray(SPECIES, values, v);
          DoubleVector highValues = DoubleVector.fromArray(SPECIES, values, v + LANES);
          if (broadcast) {
            DoubleVector operand = DoubleVector.broadcast(SPECIES, x[column]);
            low = low.add(lowValues.mul(operand));
            high = high.add(highValues.mul(operand));
          } else {
            low = low.add(lowValues.mul(DoubleVector.fromArray(SPECIES, x, column + lane)));
            high =
                high.add(highValues.mul(DoubleVector.fromArray(SPECIES, x, column + lane + LANES)));
          }
        }
        DoubleVector both = low.add(high);
        if (both.compare(VectorOperators.NE, both).anyTrue()) {
          total = Double.NaN;
        } else if (oneRow) {
          total += sumInOrder(both);
        } else {
          low.intoArray(out, row + lane);
          high.intoArray(out, row + lane + LANES);
        }
      }
      // These layouts only ever set their rows, so a slice can safely be done again.
      if (Double.isNaN(total)) {
        ScalarKernels.withoutPadding(tile, slice, firstStep, x, xOffset, out, outOffset);
      } else if (oneRow) {
        out[row] = total;
      }
      slice += 2 + steps;
      firstStep += steps;
    }
  }

  /** The order of {@code reduceLanes} may change once the method is compiled; this one cannot. */
  private static double sumInOrder(DoubleVector v) {
    double pair = v.lane(0) + v.lane(1);
    return LANES == 2 ? pair : pair + (v.lane(2) + v.lane(3));
  }
}
