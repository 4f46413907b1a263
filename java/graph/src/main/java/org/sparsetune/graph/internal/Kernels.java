package org.sparsetune.graph.internal;

import org.jspecify.annotations.Nullable;
import org.sparsetune.Options;
import org.sparsetune.internal.backend.Engines;
import org.sparsetune.internal.backend.NativeEngine;
import org.sparsetune.internal.library.Isa;

/** The choice between C and Java. */
public final class Kernels {
  private Kernels() {}

  /** Returns the instruction set of the C kernels, or null if the options lead to Java. */
  public static @Nullable Isa isa(Options options) {
    return Engines.choose(options.backend()).engine() instanceof NativeEngine(Isa isa) ? isa : null;
  }
}
