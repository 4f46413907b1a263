package org.sparsetune.internal.precond.sweep;

import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.bindings.st_chunk;
import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.Downcalls;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.OffHeap;
import org.sparsetune.internal.runtime.StreamPool;

/** A chunk for the C kernel. Its memory belongs to a pool. */
record NativeChunk(int isa, int precision, MemorySegment struct) implements StoredChunk {
  private static final MethodHandle RUN =
      Downcalls.critical(Abi.st_run_chunk$address(), Abi.st_run_chunk$descriptor());
  private static final MethodHandle RUN_WIDE =
      Downcalls.critical(Abi.st_run_chunk_wide$address(), Abi.st_run_chunk_wide$descriptor());
  private static final MethodHandle RUN_TRANSPOSED =
      Downcalls.critical(
          Abi.st_run_chunk_transposed$address(), Abi.st_run_chunk_transposed$descriptor());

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
      RUN_TRANSPOSED.invokeExact(isa, precision, struct, x.whole());
    } catch (Throwable e) {
      throw Downcalls.unchecked(e);
    }
  }

  /** One thread's way to narrow streams and move them off the heap. */
  static final class Writer {
    private char[] offsets = {};
    private float[] floats = {};

    /** Takes a guess at the bytes of all chunks in the pool. */
    NativeChunk write(
        SliceStreams from, Isa isa, Precision precision, StreamPool pool, long expected) {
      int count = from.columnCount;
      int lowest = count == 0 ? 0 : from.columns[0];
      int highest = lowest;
      for (int k = 0; k < count; k++) {
        lowest = Math.min(lowest, from.columns[k]);
        highest = Math.max(highest, from.columns[k]);
      }
      boolean narrow = highest - lowest <= Character.MAX_VALUE;
      long shapes = st_chunk.sizeof();
      long columns = OffHeap.align(shapes + (long) from.shapeCount * Integer.BYTES);
      long values =
          OffHeap.align(columns + (long) count * (narrow ? Character.BYTES : Integer.BYTES));
      MemorySegment memory =
          pool.allocate(values + (long) from.valueCount * precision.bytes(), expected);
      MemorySegment.copy(from.shapes, 0, memory, JAVA_INT, shapes, from.shapeCount);
      if (narrow) {
        MemorySegment.copy(
            offsets(from.columns, count, lowest), 0, memory, JAVA_CHAR, columns, count);
      } else {
        MemorySegment.copy(from.columns, 0, memory, JAVA_INT, columns, count);
      }
      if (precision == Precision.FLOAT) {
        MemorySegment.copy(
            floats(from.values, from.valueCount), 0, memory, JAVA_FLOAT, values, from.valueCount);
      } else {
        MemorySegment.copy(from.values, 0, memory, JAVA_DOUBLE, values, from.valueCount);
      }
      memory.set(JAVA_INT, st_chunk.slices$offset(), from.slices);
      memory.set(JAVA_INT, st_chunk.row$offset(), from.row);
      memory.set(JAVA_INT, st_chunk.step$offset(), from.step);
      memory.set(JAVA_INT, st_chunk.column$offset(), narrow ? lowest : 0);
      memory.set(JAVA_INT, st_chunk.narrow$offset(), narrow ? 1 : 0);
      memory.set(JAVA_LONG, st_chunk.shapes$offset(), memory.address() + shapes);
      memory.set(JAVA_LONG, st_chunk.columns$offset(), memory.address() + columns);
      memory.set(JAVA_LONG, st_chunk.values$offset(), memory.address() + values);
      return new NativeChunk(isa.code(), precision.code(), memory);
    }

    private char[] offsets(int[] columns, int count, int lowest) {
      char[] to = offsets.length < count ? new char[columns.length] : offsets;
      for (int k = 0; k < count; k++) {
        to[k] = (char) (columns[k] - lowest);
      }
      offsets = to;
      return to;
    }

    private float[] floats(double[] values, int count) {
      float[] to = floats.length < count ? new float[values.length] : floats;
      for (int k = 0; k < count; k++) {
        to[k] = (float) values[k];
      }
      floats = to;
      return to;
    }
  }
}
