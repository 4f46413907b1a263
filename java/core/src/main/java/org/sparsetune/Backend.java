package org.sparsetune;

/** The kernels that run a plan. Naming one that cannot run here is an error. */
public enum Backend {
  /** The first of the other three that can run. */
  AUTO,
  /** C with SIMD, from the library inside the jar. */
  NATIVE,
  /** Java with the Vector API, which needs {@code --add-modules jdk.incubator.vector}. */
  VECTOR,
  /** Plain Java, which always runs. */
  SCALAR
}
