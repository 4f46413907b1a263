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

  /** Reads some numbers into the start of an array. The commonest types are copied in bulk. */
  void next(ByteBuffer data, double[] to, int count) {
    int end = data.position() + count * bytes;
    if (kind == 'f' && bytes == Double.BYTES) {
      data.asDoubleBuffer().get(to, 0, count);
    } else if (kind == 'i' && bytes == Integer.BYTES) {
      int[] narrow = new int[count];
      data.asIntBuffer().get(narrow);
      for (int k = 0; k < count; k++) {
        to[k] = narrow[k];
      }
    } else {
      for (int k = 0; k < count; k++) {
        to[k] = next(data);
      }
    }
    data.position(end);
  }
}
