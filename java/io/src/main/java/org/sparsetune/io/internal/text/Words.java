package org.sparsetune.io.internal.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks at text eight bytes at a time. Its array must have that many to spare at the end. */
public final class Words {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long TOP_BITS = EACH_BYTE << 7;

  private Words() {}

  /** The first byte is the lowest. */
  public static long at(byte[] text, int from) {
    return (long) WORDS.get(text, from);
  }

  /** Finds the next blank or control character. */
  public static int tokenEnd(byte[] text, int from) {
    for (int at = from; ; at += Long.BYTES) {
      long word = at(text, at);
      long low = (word - (' ' + 1) * EACH_BYTE) & ~word & TOP_BITS;
      if (low != 0) {
        return at + (Long.numberOfTrailingZeros(low) >>> 3);
      }
    }
  }

  /** Returns how many of the next eight bytes are digits, before any other. */
  public static int leadingDigits(byte[] text, int from) {
    return Long.numberOfTrailingZeros(notDigits(at(text, from) ^ ('0' * EACH_BYTE))) >>> 3;
  }

  private static long notDigits(long lessZeros) {
    return (lessZeros | (lessZeros + 0x76 * EACH_BYTE)) & TOP_BITS;
  }

  /** Returns the value of one to eight digits, or -1 if some byte is none. */
  public static int digits(byte[] text, int from, int count) {
    long word = (at(text, from) ^ ('0' * EACH_BYTE)) << (Long.SIZE - Byte.SIZE * count);
    if (notDigits(word) != 0) {
      return -1;
    }
    // They are joined to pairs, then fours, then the whole.
    word = ((word * 10) + (word >>> 8)) & 0x00FF00FF00FF00FFL;
    word = ((word * 100) + (word >>> 16)) & 0x0000FFFF0000FFFFL;
    return (int) ((word * 10_000) + (word >>> 32));
  }
}
