package org.sparsetune.internal.backend;

import java.util.EnumSet;
import java.util.Set;
import org.sparsetune.Backend;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Schedule;
import org.sparsetune.internal.format.Tile;

/** A back end in Java: plain kernels, and for the Vector API also those that need no gather. */
record JavaEngine(Backend backend, String isa, Set<Layout> layouts, Kernel kernel)
    implements Engine {
  /** Runs one tile. The offsets already count in the tile's first column and row. */
  @FunctionalInterface
  interface Kernel {
    void run(Tile tile, double[] x, int xOffset, double[] out, int outOffset);
  }

  static final JavaEngine SCALAR =
      new JavaEngine(
          Backend.SCALAR,
          "scalar",
          EnumSet.of(
              Layout.CSR, Layout.SORTED_SLICES, Layout.SLICES, Layout.LONG_ROWS, Layout.PACK),
          ScalarKernels::run);

  @Override
  public Program newProgram(Schedule schedule) {
    return new JavaProgram(kernel);
  }
}
