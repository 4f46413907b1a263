package org.sparsetune.internal.format.tile;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;

/** Turns a tile's sources into its values: the numeric half of encoding. For one thread. */
public final class ValueReader {
  private final CsrView matrix;
  private final Precision precision;
  private long base;
  private int[] sources = {};
  private double[] values = {};

  /** Values are rounded to the precision. */
  public ValueReader(Csr matrix, Precision precision) {
    this.matrix = matrix.view();
    this.precision = precision;
  }

  /** Returns the position in the matrix from which sources count. */
  public long base() {
    return base;
  }

  void setBase(long position) {
    base = position;
  }

  /** Adding 0.0 turns -0.0, which marks padding, into +0.0. */
  public double at(int source) {
    return source < 0 ? Tile.PADDING_VALUE : precision.round(matrix.value(base + source)) + 0.0;
  }

  /** Returns an array that starts with the tile's values. The next call overwrites it. */
  public double[] read(Tile tile) {
    return read(tile.sources(), tile.sources().length);
  }

  double[] read(MemorySegment stored) {
    int count = Math.toIntExact(stored.byteSize() / Integer.BYTES);
    sources = sources.length < count ? new int[count] : sources;
    MemorySegment.copy(stored, JAVA_INT, 0, sources, 0, count);
    return read(sources, count);
  }

  private double[] read(int[] from, int count) {
    values = values.length < count ? new double[count] : values;
    double[] to = values;
    for (int slot = 0; slot < count; slot++) {
      to[slot] = at(from[slot]);
    }
    return to;
  }
}
