package org.sparsetune.internal.format;

/** How the native kernels store a tile's indices, in the order of {@code st_index_code}. */
public enum IndexCode {
  U16,
  I32,
  I64,
  DELTA8,
  DELTA16
}
