package org.sparsetune;

import org.sparsetune.internal.exec.KernelChoice;
import org.sparsetune.internal.face.Insides;

/** The kernels that run a plan. Naming one that cannot run here is an error. */
public enum Backend {
  /** The first of the other three that can run. */
  AUTO,
  /** C with SIMD, from the library inside the jar. */
  NATIVE,
  /** Java with the Vector API, which needs {@code --add-modules jdk.incubator.vector}. */
  VECTOR,
  /** Plain Java, which always runs. */
  SCALAR;

  /**
   * Returns the back end that this one stands for on this machine, which is never {@code AUTO}.
   *
   * @throws UnsupportedOperationException if this one cannot run here
   */
  public Backend resolve() {
    return valueOf(choose().kernels().kind().name());
  }

  KernelChoice choose() {
    return Insides.kernels(this);
  }
}
