package org.sparsetune.internal.direct.kernel;

import org.sparsetune.internal.bindings.Abi;

/** What a front holds. Vectors are doubles beside every type. */
public enum EntryType {
  DOUBLE(1, Double.BYTES),
  FLOAT(1, Float.BYTES),
  COMPLEX(2, Double.BYTES),
  /** Complex, and with the conjugate of each entry as its mirror image. */
  HERMITIAN(2, Double.BYTES);

  /** How many real numbers make an entry. */
  public final int planes;

  /** The bytes of a whole entry. */
  public final int bytes;

  EntryType(int planes, int planeBytes) {
    this.planes = planes;
    bytes = planes * planeBytes;
  }

  /** Returns what one plane of an entry is multiplied by in its mirror image. */
  public int mirror(int plane) {
    return this == HERMITIAN && plane == 1 ? -1 : 1;
  }

  /** Returns how many real operations one on two entries takes, on average. */
  public int flops() {
    return planes * planes;
  }

  /** Returns its number in the C interface. The native library must be loaded. */
  int code() {
    return planes == 2 ? Abi.ST_COMPLEX() : this == FLOAT ? Abi.ST_FLOAT() : Abi.ST_DOUBLE();
  }
}
