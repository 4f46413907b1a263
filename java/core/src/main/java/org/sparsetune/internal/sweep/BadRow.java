package org.sparsetune.internal.sweep;

/** The number that keeps an inverse from being built. */
public final class BadRow extends Exception {
  private static final long serialVersionUID = 1;

  /** In the numbering of the matrix that was given. */
  public final int row;

  public final double value;

  /** Takes what the number is, such as "the pivot". */
  public BadRow(String what, int row, double value) {
    super(what, null, false, false);
    this.row = row;
    this.value = value;
  }
}
