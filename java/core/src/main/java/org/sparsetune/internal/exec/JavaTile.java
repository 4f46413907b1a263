package org.sparsetune.internal.exec;

import org.sparsetune.internal.format.slices.SliceLayout;
import org.sparsetune.internal.format.tile.Layout;

/** A tile with its values, on the heap. Arrays are what the JIT compiler reads fastest. */
@SuppressWarnings("ArrayRecordComponent") // tiles are never compared, and copies would cost time
record JavaTile(
    Layout layout,
    JavaKernels.Kernel kernel,
    int flags,
    int count,
    int row,
    int column,
    int block,
    int codes,
    int[] index,
    double[] values) {
  JavaTile withValues(double[] newValues) {
    return new JavaTile(layout, kernel, flags, count, row, column, block, codes, index, newValues);
  }

  boolean has(int flag) {
    return (flags & flag) != 0;
  }

  /** Returns the layout, for a kernel that runs only slices. */
  SliceLayout slices() {
    return (SliceLayout) layout;
  }
}
