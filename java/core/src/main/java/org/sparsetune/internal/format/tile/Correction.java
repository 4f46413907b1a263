package org.sparsetune.internal.format.tile;

/**
 * Sixteen bits that turn an entry into its twin, exactly. An assembly sums the two in different
 * orders, so they differ by a few units in the last place of the terms. Such a difference fits the
 * upper half of a float.
 */
public final class Correction {
  /** All bits are set, so it survives an or with other corrections. */
  public static final int IMPOSSIBLE = -1;

  private static final int UPPER_HALF = -1 << Character.SIZE;

  private Correction() {}

  /** Returns the upper half of a float that adds to a value to give its twin, if there is one. */
  public static int between(double value, double twin) {
    int bits = Float.floatToRawIntBits((float) (twin - value)) & UPPER_HALF;
    return value + Float.intBitsToFloat(bits) == twin ? bits >>> Character.SIZE : IMPOSSIBLE;
  }
}
