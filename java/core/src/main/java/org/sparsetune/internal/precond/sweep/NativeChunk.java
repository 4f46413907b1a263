package org.sparsetune.internal.precond.sweep;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.bindings.st_chunk;
import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.runtime.Downcalls;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.OffHeap;
import org.sparsetune.internal.runtime.StreamPool;

/** A chunk for the C kernel. Its memory belongs to a pool. */
record NativeChunk(int isa, int precision, MemorySegment struct) implements StoredChunk {
  private static final MethodHandle RUN =
      Downcalls.critical(Abi.st_run_chunk$address(), Abi.st_run_chunk$descriptor());
  private static final MethodHandle RUN_WIDE =
      Downcalls.critical(Abi.st_run_chunk_wide$address(), Abi.st_run_chunk_wide$descriptor());

  private static final class Transposed {
    static final MethodHandle RUN =
        Downcalls.critical(
            Abi.st_run_chunk_transposed$address(), Abi.st_run_chunk_transposed$descriptor());
  }

  @Override
  public void run(DenseVector plus, DenseVector minus, DenseVector x, DenseVector y) {
    try {
      if (y.width() == 1) {
        RUN.invokeExact(isa, precision, struct, plus.whole(), minus.whole(), x.whole(), y.whole());
      } else {
        RUN_WIDE.invokeExact(
            isa, precision, struct, plus.whole(), minus.whole(), x.whole(), y.whole());
      }
    } catch (Throwable e) {
      throw Downcalls.unchecked(e);
    }
  }

  @Override
  public void runTransposed(DenseVector x) {
    try {
      Transposed.RUN.invokeExact(isa, precision, struct, x.whole());
    } catch (Throwable e) {
      throw Downcalls.unchecked(e);
    }
  }

  /** One thread's way to narrow streams and move them off the heap. */
  static final class Writer {
    private final ByteBuffer struct =
        ByteBuffer.allocate((int) st_chunk.sizeof()).order(ByteOrder.nativeOrder());
    private char[] offsets = {};
    private float[] floats = {};

    /** Takes a guess at the bytes of all chunks in the pool. */
    NativeChunk write(
        SliceStreams from, Isa isa, Precision precision, StreamPool pool, long expected) {
      if (floats.length < from.valueCount) {
        offsets = new char[from.values.length];
        floats = new float[from.values.length];
      }
      int lowest = from.columnCount == 0 ? 0 : from.lowestColumn;
      boolean narrow = subtract(from.columns, from.columnCount, lowest) <= Character.MAX_VALUE;
      long shapeBytes = (long) from.shapeCount * Integer.BYTES;
      long columnBytes = (long) from.columnCount * (narrow ? Character.BYTES : Integer.BYTES);
      long valueBytes = (long) from.valueCount * precision.bytes();
      long shapes = st_chunk.sizeof();
      long columns = OffHeap.align(shapes + shapeBytes);
      long values = OffHeap.align(columns + columnBytes);
      MemorySegment memory = pool.allocate(values + valueBytes, expected);
      struct
          .putInt((int) st_chunk.slices$offset(), from.slices)
          .putInt((int) st_chunk.row$offset(), from.row)
          .putInt((int) st_chunk.step$offset(), from.step)
          .putInt((int) st_chunk.column$offset(), narrow ? lowest : 0)
          .putInt((int) st_chunk.narrow$offset(), narrow ? 1 : 0)
          .putLong((int) st_chunk.shapes$offset(), memory.address() + shapes)
          .putLong((int) st_chunk.columns$offset(), memory.address() + columns)
          .putLong((int) st_chunk.values$offset(), memory.address() + values);
      MemorySegment.copy(struct.array(), 0, memory, JAVA_BYTE, 0, struct.capacity());
      MemorySegment.copy(from.shapes, 0, memory, JAVA_INT, shapes, from.shapeCount);
      if (narrow) {
        MemorySegment.copy(offsets, 0, memory, JAVA_CHAR, columns, from.columnCount);
      } else {
        MemorySegment.copy(from.columns, 0, memory, JAVA_INT, columns, from.columnCount);
      }
      if (precision == Precision.FLOAT) {
        round(from.values, from.valueCount);
        MemorySegment.copy(floats, 0, memory, JAVA_FLOAT, values, from.valueCount);
      } else {
        MemorySegment.copy(from.values, 0, memory, JAVA_DOUBLE, values, from.valueCount);
      }
      return new NativeChunk(isa.code(), precision.code(), memory);
    }

    /** Sets the offsets, and returns the bits that any of them needs. */
    private int subtract(int[] columns, int count, int lowest) {
      char[] to = offsets;
      int bits = 0;
      for (int k = 0; k < count; k++) {
        to[k] = (char) (columns[k] - lowest);
        bits |= columns[k] - lowest;
      }
      return bits;
    }

    private void round(double[] values, int count) {
      float[] to = floats;
      for (int k = 0; k < count; k++) {
        to[k] = (float) values[k];
      }
    }
  }
}
