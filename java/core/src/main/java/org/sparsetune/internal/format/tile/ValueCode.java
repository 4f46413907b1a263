package org.sparsetune.internal.format.tile;

/** How a tile stores its values, as {@code st_value_code} lists them. */
public enum ValueCode {
  /** One value for each slot, in the kernels' precision. */
  PLAIN,
  /** One float for each slot of doubles, or one real double for each complex slot. */
  NARROW,
  /** The distinct steps, and in the index stream a code for each step. */
  DICTIONARY,
  /** A dictionary whose first step has one value in all lanes, and needs no codes. */
  CONSTANT
}
