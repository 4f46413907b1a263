package org.sparsetune.internal.exec;

import static jdk.incubator.vector.DoubleVector.fromArray;
import static org.sparsetune.internal.exec.VectorKernels.LANES;
import static org.sparsetune.internal.exec.VectorKernels.SPECIES;

import java.util.Arrays;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorOperators;
import org.sparsetune.internal.format.mirrored.MirroredDiagonalLayout;
import org.sparsetune.internal.format.slices.SliceLayout;
import org.sparsetune.internal.format.tile.Tile;

/**
 * The Vector API kernels for groups of diagonals, on the streams of {@code stencils.c} and {@code
 * mirrored_diagonals.c}. No vector is passed to or from a method, since one that the JIT compiler
 * did not inline would put it on the heap.
 */
final class VectorDiagonals {
  private static final int HEIGHT = Tile.HEIGHT;
  private static final int GROUP = SliceLayout.STENCILS.rowsPerSlice();
  private static final int STRIP = MirroredDiagonalLayout.STRIP_ROWS;

  private VectorDiagonals() {}

  static void stencils(JavaTile tile, double[] x, int xOffset, double[] out, int outOffset) {
    int[] index = tile.index();
    for (int left = tile.count(), slice = 0, firstStep = 0; left > 0; left--) {
      boolean finite = true;
      for (int lane = 0; lane < HEIGHT; lane += 2 * LANES) {
        finite &= setLanes(tile, slice, firstStep, lane, x, xOffset, out, outOffset);
      }
      if (!finite) {
        ScalarKernels.withoutPadding(tile, slice, firstStep, x, xOffset, out, outOffset);
      }
      firstStep += index[slice];
      slice += 1 + GROUP + index[slice];
    }
  }

  /** Sets two vectors of rows in each of a group's slices, and returns whether none is NaN. */
  private static boolean setLanes(
      JavaTile tile,
      int slice,
      int firstStep,
      int lane,
      double[] x,
      int xOffset,
      double[] out,
      int outOffset) {
    int[] index = tile.index();
    double[] values = tile.values();
    int codes = tile.codes();
    int row = index[slice + 1];
    int shift1 = index[slice + 2] - row;
    int shift2 = index[slice + 3] - row;
    int shift3 = index[slice + 4] - row;
    DoubleVector low0 = DoubleVector.zero(SPECIES);
    DoubleVector high0 = low0;
    DoubleVector low1 = low0;
    DoubleVector high1 = low0;
    DoubleVector low2 = low0;
    DoubleVector high2 = low0;
    DoubleVector low3 = low0;
    DoubleVector high3 = low0;
    for (int s = 0, steps = index[slice]; s != steps; s++) {
      int v = lane + (codes > 0 ? index[codes + firstStep + s] : (firstStep + s) * GROUP * HEIGHT);
      int column = xOffset + lane + index[slice + 1 + GROUP + s];
      DoubleVector low = fromArray(SPECIES, values, v);
      DoubleVector high = fromArray(SPECIES, values, v + LANES);
      low0 = low0.add(low.mul(fromArray(SPECIES, x, column)));
      high0 = high0.add(high.mul(fromArray(SPECIES, x, column + LANES)));
      if (codes == 0) {
        v += HEIGHT;
        low = fromArray(SPECIES, values, v);
        high = fromArray(SPECIES, values, v + LANES);
      }
      low1 = low1.add(low.mul(fromArray(SPECIES, x, column + shift1)));
      high1 = high1.add(high.mul(fromArray(SPECIES, x, column + shift1 + LANES)));
      if (codes == 0) {
        v += HEIGHT;
        low = fromArray(SPECIES, values, v);
        high = fromArray(SPECIES, values, v + LANES);
      }
      low2 = low2.add(low.mul(fromArray(SPECIES, x, column + shift2)));
      high2 = high2.add(high.mul(fromArray(SPECIES, x, column + shift2 + LANES)));
      if (codes == 0) {
        v += HEIGHT;
        low = fromArray(SPECIES, values, v);
        high = fromArray(SPECIES, values, v + LANES);
      }
      low3 = low3.add(low.mul(fromArray(SPECIES, x, column + shift3)));
      high3 = high3.add(high.mul(fromArray(SPECIES, x, column + shift3 + LANES)));
    }
    int first = outOffset + row + lane;
    low0.intoArray(out, first);
    high0.intoArray(out, first + LANES);
    low1.intoArray(out, first + shift1);
    high1.intoArray(out, first + shift1 + LANES);
    low2.intoArray(out, first + shift2);
    high2.intoArray(out, first + shift2 + LANES);
    low3.intoArray(out, first + shift3);
    high3.intoArray(out, first + shift3 + LANES);
    DoubleVector all =
        low0.add(high0).add(low1.add(high1)).add(low2.add(high2).add(low3.add(high3)));
    return !all.compare(VectorOperators.NE, all).anyTrue();
  }

  static void mirrored(JavaTile tile, double[] x, int xOffset, double[] out, int outOffset) {
    int[] index = tile.index();
    double[] values = tile.values();
    for (int left = tile.count(), at = 0, v = 0; left > 0; left--) {
      int end = at + 2 + index[at];
      int row = index[at + 1];
      Arrays.fill(out, outOffset + row, outOffset + row + STRIP, 0);
      addStrip(values, v, x, xOffset + row, out, outOffset + row);
      for (at += 2, v += STRIP; at != end; at++, v += STRIP) {
        addStrip(values, v, x, xOffset + index[at], out, outOffset + row);
        addStrip(values, v, x, xOffset + row, out, outOffset + index[at]);
      }
    }
  }

  /** Adds a step's products to a strip of the output, with 0 for padding whatever x holds. */
  private static void addStrip(
      double[] values, int v, double[] x, int xStart, double[] out, int outStart) {
    for (int i = 0; i < STRIP; i += LANES) {
      DoubleVector entries = fromArray(SPECIES, values, v + i);
      entries
          .mul(fromArray(SPECIES, x, xStart + i))
          .blend(0, entries.viewAsIntegralLanes().eq(ScalarKernels.PADDING_BITS).cast(SPECIES))
          .add(fromArray(SPECIES, out, outStart + i))
          .intoArray(out, outStart + i);
    }
  }
}
