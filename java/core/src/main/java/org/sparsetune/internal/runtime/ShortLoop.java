package org.sparsetune.internal.runtime;

/** Steps through the few entries of a sparse row. */
public final class ShortLoop {
  private ShortLoop() {}

  /**
   * Returns {@code index + 1}, in a form that hides the loop's count from the compiler. It would
   * otherwise split and unroll the loop, which takes longer than a few entries do.
   */
  public static int after(int index) {
    return (index + 1) & Integer.MAX_VALUE;
  }
}
