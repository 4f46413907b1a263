package org.sparsetune.io.internal.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** A data element of a MAT-file of level 5: its type, its size and its data, padded to 8 bytes. */
record MatElement(int type, ByteBuffer data) {
  static final int INT8 = 1;
  static final int INT32 = 5;
  static final int UINT32 = 6;
  static final int DOUBLE = 9;
  static final int ARRAY = 14;
  static final int COMPRESSED = 15;

  // The classes of arrays. Those from doubles to the last are dense and numeric.
  static final int STRUCT_CLASS = 2;
  static final int SPARSE_CLASS = 5;
  static final int DOUBLE_CLASS = 6;
  static final int LAST_NUMERIC_CLASS = 15;

  /** Stands beside the class of an array that has imaginary parts. */
  static final int COMPLEX_FLAG = 0x800;

  /** Takes the next element. One of up to four bytes may have its size and data within its tag. */
  static MatElement next(ByteBuffer from) {
    int tag = from.getInt();
    boolean small = tag >>> Short.SIZE != 0;
    int size = small ? tag >>> Short.SIZE : from.getInt();
    ByteBuffer data = from.slice(from.position(), size).order(from.order());
    int padding = Math.floorMod(-size, small ? Integer.BYTES : Long.BYTES);
    from.position(Math.min(from.limit(), from.position() + size + padding));
    return new MatElement(tag & 0xFFFF, data);
  }

  /** An array may be stored in any type that holds its values, whatever its class. */
  NumberType numbers() {
    return switch (type) {
      case 1, 3, 5 -> new NumberType('i', 1 << (type / 2));
      case 2, 4, 6 -> new NumberType('u', 1 << (type / 2 - 1));
      case 7 -> new NumberType('f', Float.BYTES);
      case DOUBLE -> new NumberType('f', Double.BYTES);
      case 12, 13 -> new NumberType(type == 12 ? 'i' : 'u', Long.BYTES);
      default -> throw new IllegalArgumentException("the type " + type + " holds no numbers");
    };
  }

  /** Returns the next name, which zeros fill out to this length. */
  String nextName(int length) {
    byte[] name = new byte[Math.min(length, data.remaining())];
    data.get(name);
    return new String(name, UTF_8).split("\0", -1)[0];
  }
}
