package org.sparsetune.internal.format.tile;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.runtime.Cells;
import org.sparsetune.internal.runtime.Downcalls;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.NativeLibrary;

/** Turns a tile's sources into its values: the numeric half of encoding. For one thread. */
public final class ValueReader {
  private static final @Nullable Isa ISA = NativeLibrary.ISA.value();

  private static final long PADDING_BITS = Double.doubleToRawLongBits(Tile.PADDING_VALUE);
  private static final long ONE_BITS = Double.doubleToRawLongBits(1);

  private static final class Linked {
    static final MethodHandle GATHER =
        Downcalls.critical(Abi.st_gather_values$address(), Abi.st_gather_values$descriptor());
  }

  private final CsrCells matrix;
  private final boolean hasValues;
  private final @Nullable CsrCells imaginary;
  private final Precision precision;
  private long base;
  private int[] sources = {};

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
    if (ISA != null) {
      gather(ISA, from, first, count, false, MemorySegment.ofArray(to));
      return;
    }
    for (int slot = 0; slot < count; slot++) {
      to[slot] = bits(from[first + slot]);
    }
  }

  private void gather(
      Isa isa, int[] from, int first, int count, boolean asFloats, MemorySegment to) {
    long address = hasValues ? matrix.values.segment.address() + base * Double.BYTES : 0;
    try {
      Linked.GATHER.invokeExact(
          isa.code(),
          MemorySegment.ofAddress(address),
          MemorySegment.ofArray(from).asSlice((long) first * Integer.BYTES),
          count,
          asFloats ? 1 : 0,
          to);
    } catch (Throwable e) {
      throw Downcalls.unchecked(e);
    }
  }

  /** Reads the values of some sources, or their real parts, into the start of an array. */
  void read(int[] from, int first, int count, double[] to) {
    if (ISA != null && precision != Precision.FLOAT) {
      gather(ISA, from, first, count, false, MemorySegment.ofArray(to));
      return;
    }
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
    int count = (int) (stream.byteSize() / stored.bytes());
    if (imaginary != null && stored == Precision.COMPLEX) {
      Cells to = new Cells(stream);
      for (int slot = 0; slot < count; slot++) {
        to.setDouble(2L * slot, at(from[slot]));
        to.setDouble(2L * slot + 1, imaginaryAt(imaginary, from[slot]));
      }
      return;
    }
    // Each call holds up the garbage collector.
    for (int done = 0, piece; done < count; done += piece) {
      piece = Math.min(count - done, Target.CRITICAL_ENTRIES);
      MemorySegment to = stream.asSlice((long) done * stored.bytes());
      gather(requireNonNull(ISA), from, done, piece, stored == Precision.FLOAT, to);
    }
  }
}
