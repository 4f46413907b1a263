package org.sparsetune.internal.dense;

import java.util.Locale;
import org.sparsetune.internal.bindings.Abi;

/** The type of a vector's entries, and of the arithmetic on them. */
public enum Precision {
  DOUBLE(Double.BYTES),
  FLOAT(Float.BYTES),
  /** Two doubles, the real part first. A vector of these is one of twice as many doubles. */
  COMPLEX(2 * Double.BYTES);

  private final int bytes;

  Precision(int bytes) {
    this.bytes = bytes;
  }

  public int bytes() {
    return bytes;
  }

  /** Returns how many real numbers an entry has. */
  public int parts() {
    return this == COMPLEX ? 2 : 1;
  }

  /** Returns the precision of each of those. */
  public Precision part() {
    return this == COMPLEX ? DOUBLE : this;
  }

  /** Returns the nearest number of this precision. */
  public double round(double value) {
    return this == FLOAT ? (float) value : value;
  }

  /** Returns "doubles" or "floats". */
  public String plural() {
    return name().toLowerCase(Locale.ROOT) + "s";
  }

  /** Returns its number in the C interface. The native library must be loaded. */
  public int code() {
    return switch (this) {
      case DOUBLE -> Abi.ST_DOUBLE();
      case FLOAT -> Abi.ST_FLOAT();
      case COMPLEX -> Abi.ST_COMPLEX();
    };
  }
}
