package org.sparsetune.internal.eigen.block;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.sparsetune.internal.eigen.block.Block.COLUMN_BYTES;
import static org.sparsetune.internal.eigen.block.Block.TILE_ROWS;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.sparsetune.internal.dense.Passes;

/** Copies each tile to arrays, and fuses no multiply-add, so all machines give the same bits. */
final class TileKernelsInJava implements TileKernels {
  private double[][] inputs = {};
  private final double[] column = new double[TILE_ROWS];

  @Override
  public void gram(Block a, Block b, int tile, double[] sums) {
    read(a, tile);
    for (int j = 0; j < b.count(); j++) {
      MemorySegment.copy(b.memory(), JAVA_DOUBLE, b.offset(tile, j), column, 0, TILE_ROWS);
      for (int i = 0; i < a.count(); i++) {
        sums[j * a.count() + i] += Passes.dot(inputs[i], column, 0, TILE_ROWS);
      }
    }
  }

  @Override
  public void combine(Block a, double[] weights, boolean adds, Block y, int tile) {
    read(a, tile);
    for (int j = 0; j < y.count(); j++) {
      if (adds) {
        MemorySegment.copy(y.memory(), JAVA_DOUBLE, y.offset(tile, j), column, 0, TILE_ROWS);
      } else {
        Arrays.fill(column, 0);
      }
      for (int i = 0; i < a.count(); i++) {
        add(weights[j * a.count() + i], inputs[i], column);
      }
      MemorySegment.copy(column, 0, y.memory(), JAVA_DOUBLE, y.offset(tile, j), TILE_ROWS);
    }
  }

  private static void add(double weight, double[] x, double[] y) {
    for (int row = 0; row < TILE_ROWS; row++) {
      y[row] += weight * x[row];
    }
  }

  private void read(Block a, int tile) {
    if (inputs.length < a.count()) {
      inputs = new double[a.capacity()][TILE_ROWS];
    }
    long offset = a.offset(tile, 0);
    for (int i = 0; i < a.count(); i++, offset += COLUMN_BYTES) {
      MemorySegment.copy(a.memory(), JAVA_DOUBLE, offset, inputs[i], 0, TILE_ROWS);
    }
  }
}
