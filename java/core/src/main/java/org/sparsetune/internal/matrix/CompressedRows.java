package org.sparsetune.internal.matrix;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.runtime.OffHeap;
import org.sparsetune.internal.runtime.Shared;

/**
 * An immutable matrix whose rows may list their columns in any order. It can be read row by row,
 * but offers no search for an entry; its subclass {@link Csr} does. Only an owner may read it.
 */
public sealed class CompressedRows extends Shared permits Csr {
  final Pattern pattern;
  final @Nullable OffHeap values;
  final CsrView view;

  /**
   * Takes over one share of each part.
   *
   * @param values null if every value is 1
   */
  CompressedRows(Pattern pattern, @Nullable OffHeap values) {
    this.pattern = pattern;
    this.values = values;
    view =
        new CsrView(pattern.rowPtr(), pattern.colIdx(), values == null ? null : values.segment());
  }

  public final int rows() {
    return pattern.rows();
  }

  public final int cols() {
    return pattern.cols();
  }

  public final long nonzeros() {
    return pattern.nonzeros();
  }

  /** Returns the position of a row's first entry; for {@code rows()}, the entry count. */
  public final long rowStart(int row) {
    return view.rowStart(row);
  }

  /** Returns the addresses of its three arrays, for a kernel. */
  public final long[] addresses() {
    return view.addresses(0);
  }

  /** Hears that the rows from this one on will not be read again, and gives back their memory. */
  public void discardFrom(int row) {
    pattern.trim(rowStart(row));
    if (values != null) {
      values.trim(rowStart(row) * Double.BYTES);
    }
  }

  @Override
  protected void free() {
    pattern.close();
    OffHeap.closeAll(values);
  }
}
