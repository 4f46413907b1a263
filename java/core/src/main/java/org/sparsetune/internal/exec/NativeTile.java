package org.sparsetune.internal.exec;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.bindings.st_tile;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.format.tile.IndexCode;
import org.sparsetune.internal.format.tile.PackedTile;
import org.sparsetune.internal.format.tile.Task;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.format.tile.ValueCode;

/**
 * A stored tile, apart from the address of its values.
 *
 * @param fields the ints at the start of its {@code st_tile}
 * @param stored the type of the numbers in its value stream
 */
@SuppressWarnings("ArrayRecordComponent") // tiles are never compared
record NativeTile(int[] fields, long indexAddress, long valueBytes, Precision stored) {
  static NativeTile of(Tile tile, PackedTile packed, long indexAddress) {
    int[] fields = {
      NativeKernels.NAMES.indexOf(tile.layout().kernel()),
      code(packed.indexCode()),
      code(packed.valueCode()),
      tile.flags(),
      tile.count(),
      tile.row(),
      tile.column(),
      tile.warm(),
      tile.block(),
      tile.codes()
    };
    return new NativeTile(fields, indexAddress, packed.valueBytes(), packed.stored());
  }

  private static int code(IndexCode code) {
    return switch (code) {
      case U16 -> Abi.ST_INDEX_U16();
      case I32 -> Abi.ST_INDEX_I32();
      case I64 -> Abi.ST_INDEX_I64();
      case DELTA8 -> Abi.ST_INDEX_DELTA8();
      case DELTA16 -> Abi.ST_INDEX_DELTA16();
    };
  }

  private static int code(ValueCode code) {
    return switch (code) {
      case PLAIN -> Abi.ST_VALUE_PLAIN();
      case NARROW -> Abi.ST_VALUE_NARROW();
      case DICTIONARY -> Abi.ST_VALUE_DICTIONARY();
      case CONSTANT -> Abi.ST_VALUE_CONSTANT();
    };
  }

  /** Fills an {@code st_tile} of a task. */
  void write(MemorySegment header, long valuesAddress, Task task) {
    MemorySegment.copy(fields, 0, header, JAVA_INT, 0, fields.length);
    if (task.fromWork()) {
      long flags = st_tile.flags$offset();
      header.set(JAVA_INT, flags, header.get(JAVA_INT, flags) | Tile.FROM_WORK);
    }
    header.set(JAVA_LONG, st_tile.index$offset(), indexAddress);
    header.set(JAVA_LONG, st_tile.values$offset(), valuesAddress);
  }
}
