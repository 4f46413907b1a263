package org.sparsetune;

/** How tuning chooses a recipe. */
public enum Selector {
  /** Reads the matrix's features and structure, and chooses among all layouts. */
  FEATURES,
  /**
   * The published method: times three variants of CSR and applies one remedy to it. It needs the
   * native back end, and its choice can differ from run to run.
   */
  PROFILER,
  /** Chooses nothing: plain CSR, split between threads by nonzeros, to compare against. */
  BASELINE
}
