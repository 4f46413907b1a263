package org.sparsetune.internal.format.csr;

import org.sparsetune.internal.format.tile.Layout;

/** The layouts of compressed rows. */
public enum CsrLayout implements Layout {
  CSR,
  /** CSR in the arrays of the matrix itself. */
  IN_PLACE;

  @Override
  public String label() {
    return this == CSR ? name() : Layout.super.label();
  }
}
