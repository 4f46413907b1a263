package org.sparsetune.internal.eigen.block;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.runtime.Downcalls;
import org.sparsetune.internal.runtime.Isa;

/** Calls the kernels of {@code native/dense/tall.c}. */
final class TileKernelsInC implements TileKernels {
  private static final MethodHandle GRAM =
      Downcalls.critical(Abi.st_tile_gram$address(), Abi.st_tile_gram$descriptor());
  private static final MethodHandle COMBINE =
      Downcalls.critical(Abi.st_tile_combine$address(), Abi.st_tile_combine$descriptor());

  /** The kernel can replace so many of its own input's columns. */
  private static final int MAX_IN_PLACE = 4;

  private final int isa;
  private MemorySegment scratch = MemorySegment.NULL;

  TileKernelsInC(Isa isa) {
    this.isa = isa.code();
  }

  @Override
  public void gram(Block a, Block b, int tile, double[] sums) {
    try {
      GRAM.invokeExact(
          isa,
          a.tile(tile),
          a.count(),
          b.tile(tile),
          b.count(),
          a.tileBytes(),
          MemorySegment.ofArray(sums));
    } catch (Throwable e) {
      throw Downcalls.unchecked(e);
    }
  }

  @Override
  public void combine(Block a, double[] weights, boolean adds, Block y, int tile) {
    MemorySegment target = y.tile(tile);
    boolean isIndirect = y.count() > MAX_IN_PLACE && y.overlaps(a);
    if (isIndirect && scratch.byteSize() < target.byteSize()) {
      scratch = MemorySegment.ofArray(new double[y.count() * Block.TILE_ROWS]);
    }
    MemorySegment output = isIndirect ? scratch : target;
    try {
      COMBINE.invokeExact(
          isa,
          a.tile(tile),
          a.count(),
          MemorySegment.ofArray(weights),
          Boolean.compare(adds, false),
          a.tileBytes(),
          output,
          y.count());
    } catch (Throwable e) {
      throw Downcalls.unchecked(e);
    }
    if (isIndirect) {
      MemorySegment.copy(scratch, 0, target, 0, target.byteSize());
    }
  }
}
