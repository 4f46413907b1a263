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
record JavaKernels(Kind kind, String isa, Map<String, JavaKernels.Kernel> byName)
    implements Kernels {
  /** Runs one tile. The offsets are the tile's first column and row. */
  @FunctionalInterface
  interface Kernel {
    void run(JavaTile tile, double[] x, int xOffset, double[] out, int outOffset);
  }

  static final JavaKernels SCALAR =
      new JavaKernels(Kind.SCALAR, "scalar", Map.of())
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
    return new JavaKernels(kind, isa, Map.copyOf(more));
  }

  @Override
  public Precision precision() {
    return Precision.DOUBLE;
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
