package org.sparsetune.layout.internal.place;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemorySegment;
import org.sparsetune.layout.internal.nest.CType;

/** Reads and writes elements of C's types as doubles. */
public final class Elements {
  private Elements() {}

  public static double get(CType type, MemorySegment memory, long at) {
    if (!type.isInteger()) {
      return type == CType.FLOAT
          ? memory.getAtIndex(JAVA_FLOAT, at)
          : memory.getAtIndex(JAVA_DOUBLE, at);
    }
    long signed =
        switch (type.bytes()) {
          case 1 -> memory.getAtIndex(JAVA_BYTE, at);
          case 2 -> memory.getAtIndex(JAVA_SHORT, at);
          case 4 -> memory.getAtIndex(JAVA_INT, at);
          default -> memory.getAtIndex(JAVA_LONG, at);
        };
    return signed < 0 && !type.isSigned()
        ? signed + Math.scalb(1.0, Byte.SIZE * type.bytes())
        : (double) signed;
  }

  public static void set(CType type, MemorySegment memory, long at, double value) {
    long whole = (long) (type == CType.UNSIGNED_LONG && value >= 0x1p63 ? value - 0x1p64 : value);
    switch (type) {
      case DOUBLE -> memory.setAtIndex(JAVA_DOUBLE, at, value);
      case FLOAT -> memory.setAtIndex(JAVA_FLOAT, at, (float) value);
      case LONG, UNSIGNED_LONG -> memory.setAtIndex(JAVA_LONG, at, whole);
      case INT, UNSIGNED -> memory.setAtIndex(JAVA_INT, at, (int) whole);
      case SHORT, UNSIGNED_SHORT -> memory.setAtIndex(JAVA_SHORT, at, (short) whole);
      case CHAR, SIGNED_CHAR, UNSIGNED_CHAR -> memory.setAtIndex(JAVA_BYTE, at, (byte) whole);
      case BOOL -> memory.setAtIndex(JAVA_BYTE, at, (byte) (value == 0 ? 0 : 1));
    }
  }
}
