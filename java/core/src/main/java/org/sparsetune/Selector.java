package org.sparsetune;

/** How tuning chooses a recipe. */
public enum Selector {
  /**
   * Predicts each format's times from the matrix's features and the machine, and takes the least
   * total for the expected calls.
   */
  FEATURES,
  /**
   * Encodes and times each format that could suit the matrix. Its choice can differ from run to
   * run.
   */
  TIMED,
  /** A published method: a decision tree names the bottleneck, and CSR gets that class's remedy. */
  TREE,
  /** The same with naive Bayes. */
  BAYES,
  /**
   * The same, but timings of three variants of CSR name the bottleneck. It needs the native back
   * end, and its choice can differ from run to run.
   */
  PROFILER,
  /** Chooses nothing: plain CSR, split between threads by nonzeros, to compare against. */
  BASELINE
}
