package org.sparsetune.internal.format.survey;

/** What limits a plain CSR multiply. The public {@code Bottleneck} explains each. */
public enum BottleneckClass {
  LATENCY,
  BANDWIDTH,
  IMBALANCE,
  COMPUTE
}
