package org.sparsetune;

/** What limits a plain CSR multiply of one matrix on one machine. */
public enum Bottleneck {
  /** Waiting for cache misses on x. */
  LATENCY,
  /** Reading the matrix. */
  BANDWIDTH,
  /** Threads with equal nonzeros but unequal work. */
  IMBALANCE,
  /** Instructions and mispredicted branches. */
  COMPUTE
}
