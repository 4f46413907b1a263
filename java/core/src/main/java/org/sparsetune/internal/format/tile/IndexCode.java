package org.sparsetune.internal.format.tile;

/** How the native kernels store a tile's indices, as {@code st_index_code} lists them. */
public enum IndexCode {
  U16,
  I32,
  I64,
  DELTA8,
  DELTA16
}
