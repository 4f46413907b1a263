package org.sparsetune.internal.exec;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.NativeLibrary;

/** What a solver may run on, and whether its bits must be the same on every back end. */
public record Resources(int threads, KernelChoice choice, boolean reproducible) {
  /** Returns the instruction set of the C kernels, or null for Java's. */
  public @Nullable Isa isa() {
    return choice.kernels().kind() == Kernels.Kind.NATIVE ? NativeLibrary.ISA.value() : null;
  }
}
