package org.sparsetune.layout.internal.nest;

import java.util.Collections;
import java.util.List;

/** The arithmetic types of C on 64-bit Linux, from the lowest rank to the highest. */
public enum CType {
  BOOL("_Bool", 1, false),
  CHAR("char", 1, true),
  SIGNED_CHAR("signed char", 1, true),
  UNSIGNED_CHAR("unsigned char", 1, false),
  SHORT("short", 2, true),
  UNSIGNED_SHORT("unsigned short", 2, false),
  INT("int", 4, true),
  UNSIGNED("unsigned", 4, false),
  LONG("long", 8, true),
  UNSIGNED_LONG("unsigned long", 8, false),
  FLOAT("float", 4, true),
  DOUBLE("double", 8, true);

  private final String text;
  private final int bytes;
  private final boolean signed;

  CType(String text, int bytes, boolean signed) {
    this.text = text;
    this.bytes = bytes;
    this.signed = signed;
  }

  public int bytes() {
    return bytes;
  }

  public boolean isSigned() {
    return signed;
  }

  public boolean isInteger() {
    return compareTo(FLOAT) < 0;
  }

  /** Returns the type of an arithmetic operation on this type and another. */
  public CType with(CType other) {
    return Collections.max(List.of(INT, this, other));
  }

  /** Returns the least value of an integer type. Plain char counts as what all CPUs agree on. */
  public long least() {
    return signed && this != CHAR ? -greatest() - 1 : 0;
  }

  /** Returns the greatest value of an integer type, as far as a Java long reaches. */
  public long greatest() {
    return this == BOOL ? 1 : Long.MAX_VALUE >> Math.max(0, 63 - 8 * bytes + (signed ? 1 : 0));
  }

  @Override
  public String toString() {
    return text;
  }
}
