package org.sparsetune.internal.exec;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.format.blocks.BlockLayout;
import org.sparsetune.internal.format.csr.CsrLayout;
import org.sparsetune.internal.format.renumbered.MoveLayout;
import org.sparsetune.internal.format.slices.SliceLayout;
import org.sparsetune.internal.format.symmetric.MirroredRowLayout;
import org.sparsetune.internal.format.tile.Layout;
import org.sparsetune.internal.format.twophase.PackLayout;

/** A back end in Java: plain kernels, and for the Vector API also those that need no gather. */
record JavaKernels(
    Kind kind, String isa, Precision precision, Map<String, JavaKernels.Kernel> byName)
    implements Kernels {
  /** Runs one tile. The offsets are the tile's first column and row. */
  @FunctionalInterface
  interface Kernel {
    void run(JavaTile tile, double[] x, int xOffset, double[] out, int outOffset);
  }

  static final JavaKernels SCALAR =
      new JavaKernels(Kind.SCALAR, "scalar", Precision.DOUBLE, Map.of())
          .with(ScalarKernels::csr, CsrLayout.CSR)
          .with(ScalarKernels::pack, PackLayout.PACK)
          .with(ScalarKernels::move, MoveLayout.MOVE)
          .with(BlockKernels::blocks, BlockLayout.BLOCKS)
          .with(MirroredRowKernel::windows, MirroredRowLayout.MIRRORED_ROWS)
          .with(
              ScalarKernels::gathered,
              SliceLayout.SORTED_SLICES,
              SliceLayout.SLICES,
              SliceLayout.LONG_ROWS);

  JavaKernels with(Kernel kernel, Layout... layouts) {
    Map<String, Kernel> more = new HashMap<>(byName);
    for (Layout layout : layouts) {
      more.put(layout.kernel(), kernel);
    }
    return new JavaKernels(kind, isa, precision, Map.copyOf(more));
  }

  /** Complex numbers have plain kernels only. */
  @Override
  public Kernels in(Precision wanted) {
    if (wanted != Precision.COMPLEX) {
      return this;
    }
    return new JavaKernels(kind, SCALAR.isa, wanted, Map.of())
        .with(ComplexKernels::csr, CsrLayout.CSR)
        .with(ComplexKernels::move, MoveLayout.MOVE)
        .with(ComplexKernels::mirroredRows, MirroredRowLayout.MIRRORED_ROWS)
        .with(
            ComplexKernels::gathered,
            SliceLayout.SORTED_SLICES,
            SliceLayout.SLICES,
            SliceLayout.LONG_ROWS);
  }

  @Override
  public Set<String> names() {
    return byName.keySet();
  }

  @Override
  public StoredTasks newStore(long nonzeros) {
    return new JavaTasks(this);
  }
}
