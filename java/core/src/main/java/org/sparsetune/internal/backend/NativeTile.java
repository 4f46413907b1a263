package org.sparsetune.internal.backend;

import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.bindings.st_tile;
import org.sparsetune.internal.format.IndexCode;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Task;
import org.sparsetune.internal.format.Tile;
import org.sparsetune.internal.library.Isa;

/** A tile in the narrowest codes that hold it exactly, on its way off the heap. */
final class NativeTile {
  /** The value codes, in the order of {@code st_value_code}. */
  enum ValueCode {
    F64,
    F32,
    DICTIONARY,
    CONSTANT
  }

  final Tile tile;
  final IndexCode indexCode;
  final ValueCode valueCode;
  private final boolean floats;

  static NativeTile[] of(Task task, Isa isa) {
    return task.tiles().stream()
        .flatMap(Stencils::group)
        .map(tile -> new NativeTile(tile, isa == Isa.FLOATS))
        .toArray(NativeTile[]::new);
  }

  private NativeTile(Tile encoded, boolean single) {
    Tile constant = ConstantCode.of(encoded);
    tile = constant == null ? encoded : constant;
    if (tile.layout() == Layout.CSR) {
      indexCode = CsrIndex.code(tile);
    } else {
      boolean narrow = tile.indexCode() == IndexCode.U16 && fitsChar(tile.index());
      indexCode = narrow ? IndexCode.U16 : IndexCode.I32;
    }
    if (tile.codes() > 0) {
      valueCode = constant == null ? ValueCode.DICTIONARY : ValueCode.CONSTANT;
    } else {
      valueCode = tile.has(Tile.FLOATS) && fitsFloat(tile.values()) ? ValueCode.F32 : ValueCode.F64;
    }
    floats = single || valueCode == ValueCode.F32;
  }

  private static boolean fitsChar(int[] index) {
    int bits = 0;
    for (int value : index) {
      bits |= value;
    }
    return bits >>> Character.SIZE == 0;
  }

  private static boolean fitsFloat(double[] values) {
    for (double value : values) {
      // Subnormal floats are slow to widen on some CPUs.
      if ((float) value != value || (value != 0 && Math.abs(value) < Float.MIN_NORMAL)) {
        return false;
      }
    }
    return true;
  }

  long indexBytes() {
    return tile.layout() == Layout.CSR
        ? CsrIndex.bytes(tile, indexCode)
        : (long) tile.index().length * (indexCode == IndexCode.U16 ? 2 : 4);
  }

  /** Includes the bytes that the block kernel reads past the last value. */
  long valueBytes() {
    long spare = tile.layout() == Layout.BLOCKS ? Double.BYTES : 0;
    return (long) tile.values().length * (floats ? 4 : 8) + spare;
  }

  /** Fills an {@code st_tile} and the two streams that it points to. */
  void write(MemorySegment header, MemorySegment index, MemorySegment values) {
    int[] fields = {
      tile.layout().ordinal(), indexCode.ordinal(), valueCode.ordinal(), tile.flags(), tile.count(),
      tile.row(), tile.column(), tile.warm(), tile.block(), tile.codes()
    };
    MemorySegment.copy(fields, 0, header, JAVA_INT, 0, fields.length);
    header.set(JAVA_LONG, st_tile.index$offset(), index.address());
    header.set(JAVA_LONG, st_tile.values$offset(), values.address());
    writeIndex(index);
    writeValues(values);
  }

  private void writeIndex(MemorySegment to) {
    int[] index = tile.index();
    if (tile.layout() == Layout.CSR) {
      CsrIndex.write(tile, indexCode, to);
    } else if (indexCode == IndexCode.U16) {
      char[] narrow = new char[index.length];
      for (int k = 0; k < index.length; k++) {
        narrow[k] = (char) index[k];
      }
      MemorySegment.copy(narrow, 0, to, JAVA_CHAR, 0, narrow.length);
    } else {
      MemorySegment.copy(index, 0, to, JAVA_INT, 0, index.length);
    }
  }

  private void writeValues(MemorySegment to) {
    double[] values = tile.values();
    if (floats) {
      float[] narrow = new float[values.length];
      for (int k = 0; k < values.length; k++) {
        narrow[k] = (float) values[k];
      }
      MemorySegment.copy(narrow, 0, to, JAVA_FLOAT, 0, narrow.length);
    } else {
      MemorySegment.copy(values, 0, to, JAVA_DOUBLE, 0, values.length);
    }
  }
}
