package org.sparsetune.io.internal.binary;

import java.nio.ByteBuffer;

/**
 * How a binary file stores a number.
 *
 * @param kind as NumPy has it: f for floats, i for signed integers, and u or b for unsigned ones
 */
record NumberType(char kind, int bytes) {
  double next(ByteBuffer data) {
    if (kind == 'f') {
      return bytes == 8
          ? data.getDouble()
          : bytes == 4 ? data.getFloat() : Float.float16ToFloat(data.getShort());
    }
    long signed =
        switch (bytes) {
          case 1 -> data.get();
          case 2 -> data.getShort();
          case 4 -> data.getInt();
          default -> data.getLong();
        };
    long bits = kind == 'i' ? signed : signed & (-1L >>> (Long.SIZE - Byte.SIZE * bytes));
    // The lowest bit is kept in the half, so that it rounds as the whole would.
    return kind == 'i' || bits >= 0 ? (double) bits : 2.0 * (double) (bits >>> 1 | (bits & 1));
  }
}
