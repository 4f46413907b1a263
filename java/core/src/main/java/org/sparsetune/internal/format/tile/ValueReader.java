package org.sparsetune.internal.format.tile;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.runtime.Cells;

/** Turns a tile's sources into its values: the numeric half of encoding. For one thread. */
public final class ValueReader {
  private static final int LINE_VALUES = 8;

  private static final long PADDING_BITS = Double.doubleToRawLongBits(Tile.PADDING_VALUE);
  private static final long ONE_BITS = Double.doubleToRawLongBits(1);

  private final CsrCells matrix;
  private final boolean hasValues;
  private final @Nullable CsrCells imaginary;
  private final Precision precision;
  private long base;
  private int[] sources = {};

  /** A sum of what was read only to bring it into the cache, so that the reads stay. */
  double fetched;

  /** Values are rounded to the precision. */
  public ValueReader(AnyCsr matrix, Precision precision) {
    this.matrix = new CsrCells(matrix.real());
    hasValues = this.matrix.hasValues && matrix.nonzeros() > 0;
    Csr part = matrix.imaginary();
    imaginary = part == null ? null : new CsrCells(part);
    this.precision = precision;
  }

  /** Returns the position in the matrix from which sources count. */
  public long base() {
    return base;
  }

  void setBase(long position) {
    base = position;
  }

  /** Returns a value, or its real part. Adding 0.0 turns -0.0, which marks padding, into +0.0. */
  public double at(int source) {
    return source < 0 ? Tile.PADDING_VALUE : precision.round(matrix.value(base + source)) + 0.0;
  }

  /** Returns the bits of the same, not rounded. It does not branch on padding, which is erratic. */
  public long bits(int source) {
    long isPadding = source >> 31;
    long bits = hasValues ? matrix.values.getLong((base + source) & ~isPadding) : ONE_BITS;
    return ((bits == PADDING_BITS ? 0 : bits) & ~isPadding) | (PADDING_BITS & isPadding);
  }

  /** Reads the bits of some sources into the start of an array. */
  public void readBits(int[] from, int first, int count, long[] to) {
    for (int slot = 0; slot < count; slot++) {
      to[slot] = bits(from[first + slot]);
    }
  }

  /** Reads the values of some sources, or their real parts, into the start of an array. */
  void read(int[] from, int first, int count, double[] to) {
    for (int slot = 0; slot < count; slot++) {
      to[slot] = at(from[first + slot]);
    }
  }

  private double imaginaryAt(CsrCells part, int source) {
    return source < 0 ? Tile.PADDING_VALUE : part.value(base + source) + 0.0;
  }

  /** Returns whether no source has an imaginary part, as in most of a mesh with lossy walls. */
  boolean areReal(int[] from, int count) {
    for (int slot = 0; imaginary != null && slot < count; slot++) {
      if (imaginaryAt(imaginary, from[slot]) != 0) {
        return false;
      }
    }
    return true;
  }

  /**
   * Brings a panel's values into the cache, row by row, which is quicker than as tiles name them.
   */
  void fetch(Entries panel) {
    double sum = 0;
    for (int k = 0; hasValues && k < panel.size; k += LINE_VALUES) {
      sum += matrix.value(base + panel.source[k]);
    }
    fetched = sum;
  }

  /** Returns an array that starts with stored sources. The next call overwrites it. */
  int[] load(MemorySegment stored) {
    int count = Math.toIntExact(stored.byteSize() / Integer.BYTES);
    sources = sources.length < count ? new int[count] : sources;
    MemorySegment.copy(stored, JAVA_INT, 0, sources, 0, count);
    return sources;
  }

  /** Returns the values of the first sources. */
  public double[] read(int[] from, int count) {
    double[] values = new double[count * precision.parts()];
    if (imaginary != null) {
      for (int slot = 0; slot < count; slot++) {
        values[2 * slot] = at(from[slot]);
        values[2 * slot + 1] = imaginaryAt(imaginary, from[slot]);
      }
      return values;
    }
    read(from, 0, count, values);
    return values;
  }

  /** Fills a native stream of some precision with the values of the first sources. */
  public void write(int[] from, Precision stored, MemorySegment stream) {
    Cells to = new Cells(stream);
    int count = (int) (stream.byteSize() / stored.bytes());
    if (imaginary != null && stored == Precision.COMPLEX) {
      for (int slot = 0; slot < count; slot++) {
        to.setDouble(2L * slot, at(from[slot]));
        to.setDouble(2L * slot + 1, imaginaryAt(imaginary, from[slot]));
      }
    } else if (stored == Precision.FLOAT) {
      for (int slot = 0; slot < count; slot++) {
        to.setInt(slot, Float.floatToRawIntBits((float) at(from[slot])));
      }
    } else if (precision == Precision.FLOAT) {
      for (int slot = 0; slot < count; slot++) {
        to.setDouble(slot, at(from[slot]));
      }
    } else {
      copy(from, count, to);
    }
  }

  private void copy(int[] from, int count, Cells to) {
    for (int slot = 0; slot < count; slot++) {
      to.setLong(slot, bits(from[slot]));
    }
  }
}
