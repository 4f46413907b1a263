package org.sparsetune.internal.direct.kernel;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.runtime.Downcalls;
import org.sparsetune.internal.runtime.Isa;

/** Calls the kernels of {@code native/dense/front_factor.c} and {@code front_solve.c}. */
final class FrontKernelsInC implements FrontKernels {
  private static final MethodHandle UPDATE =
      Downcalls.critical(Abi.st_front_update$address(), Abi.st_front_update$descriptor());
  private static final MethodHandle ELIMINATE =
      Downcalls.critical(Abi.st_front_eliminate$address(), Abi.st_front_eliminate$descriptor());
  private static final MethodHandle EXTEND_ADD =
      Downcalls.critical(Abi.st_front_extend_add$address(), Abi.st_front_extend_add$descriptor());
  private static final MethodHandle FORWARD =
      Downcalls.critical(Abi.st_front_forward$address(), Abi.st_front_forward$descriptor());
  private static final MethodHandle BACKWARD =
      Downcalls.critical(Abi.st_front_backward$address(), Abi.st_front_backward$descriptor());

  private final int isa;

  FrontKernelsInC(Isa isa) {
    this.isa = isa.code();
  }

  private static int isHermitian(Trapezoid front) {
    return front.type() == EntryType.HERMITIAN ? 1 : 0;
  }

  @Override
  public void update(
      Trapezoid c,
      Region region,
      Trapezoid a,
      Trapezoid b,
      Pivots pivots,
      int depthFrom,
      int depthTo,
      boolean overwrites) {
    try {
      UPDATE.invokeExact(
          isa,
          c.type().code(),
          c.memory(),
          c.width(),
          c.origin(),
          a.memory(),
          b.memory(),
          a.width(),
          MemorySegment.ofArray(pivots.values),
          isHermitian(c),
          depthFrom,
          depthTo,
          region.rowFrom(),
          region.rowTo(),
          region.columnFrom(),
          region.columnTo(),
          Boolean.compare(overwrites, false));
    } catch (Throwable e) {
      throw Downcalls.unchecked(e);
    }
  }

  @Override
  public int eliminate(PivotBlock block, Region region, int pending) {
    try {
      return (int)
          ELIMINATE.invokeExact(
              isa,
              block.lower().type().code(),
              block.lower().memory(),
              block.upper().memory(),
              block.lower().width(),
              MemorySegment.ofArray(block.pivots().values),
              isHermitian(block.lower()),
              pending,
              region.rowFrom(),
              region.rowTo(),
              region.columnFrom(),
              region.columnTo(),
              block.backup(),
              block.span(),
              PivotBlock.SMALL_PIVOT,
              PivotBlock.THRESHOLD,
              block.maxGrowth());
    } catch (Throwable e) {
      throw Downcalls.unchecked(e);
    }
  }

  @Override
  public void extendAdd(Trapezoid to, Trapezoid from, Region region, int[] map, int mapOrigin) {
    try {
      EXTEND_ADD.invokeExact(
          isa,
          to.type().code(),
          to.memory(),
          to.width(),
          to.origin(),
          from.memory(),
          from.width(),
          from.origin(),
          MemorySegment.ofArray(map),
          mapOrigin,
          region.rowFrom(),
          region.rowTo(),
          region.columnFrom(),
          region.columnTo());
    } catch (Throwable e) {
      throw Downcalls.unchecked(e);
    }
  }

  @Override
  public void forward(Trapezoid factor, Region region, double[] w, int lanes) {
    try {
      FORWARD.invokeExact(
          isa,
          factor.type().code(),
          factor.memory(),
          factor.width(),
          MemorySegment.ofArray(w),
          lanes,
          region.rowFrom(),
          region.rowTo(),
          region.columnFrom(),
          region.columnTo());
    } catch (Throwable e) {
      throw Downcalls.unchecked(e);
    }
  }

  @Override
  public void backward(Trapezoid factor, Region region, double[] w, int lanes) {
    try {
      BACKWARD.invokeExact(
          isa,
          factor.type().code(),
          factor.memory(),
          factor.width(),
          MemorySegment.ofArray(w),
          lanes,
          region.rowFrom(),
          region.rowTo(),
          region.columnFrom(),
          region.columnTo());
    } catch (Throwable e) {
      throw Downcalls.unchecked(e);
    }
  }
}
