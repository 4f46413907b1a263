package org.sparsetune.internal.backend;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.sparsetune.internal.bindings.Abi;

/**
 * Critical handles, made from jextract's descriptors. They reach arrays on the heap without a copy
 * but hold up garbage collection, so callers keep each call short.
 */
final class Downcalls {
  private static final MethodHandle RUN_TASK =
      critical(Abi.st_run_task$address(), Abi.st_run_task$descriptor());

  /** Linked on first use, since most programs never need it. */
  private static final class Team {
    static final MethodHandle RUN =
        critical(Abi.st_run_team$address(), Abi.st_run_team$descriptor());
  }

  private static final class Many {
    static final MethodHandle RUN =
        critical(Abi.st_run_many$address(), Abi.st_run_many$descriptor());
  }

  private Downcalls() {}

  private static MethodHandle critical(MemorySegment address, FunctionDescriptor descriptor) {
    return Linker.nativeLinker().downcallHandle(address, descriptor, Linker.Option.critical(true));
  }

  static void runTask(
      int isa,
      MemorySegment task,
      Call call,
      MemorySegment x,
      long xOffset,
      MemorySegment y,
      long yOffset,
      MemorySegment work,
      MemorySegment sums) {
    try {
      RUN_TASK.invokeExact(isa, task, call.alpha, x, xOffset, call.beta, y, yOffset, work, sums);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void runTeam(
      int isa,
      MemorySegment tasks,
      int count,
      int schedule,
      int threads,
      Call call,
      MemorySegment x,
      long xOffset,
      MemorySegment y,
      long yOffset,
      MemorySegment work,
      MemorySegment sums,
      long sumsStride) {
    try {
      Team.RUN.invokeExact(
          isa,
          tasks,
          count,
          schedule,
          threads,
          call.alpha,
          x,
          xOffset,
          call.beta,
          y,
          yOffset,
          work,
          sums,
          sumsStride);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void runMany(
      int isa,
      long[] matrix,
      int rows,
      int count,
      int ahead,
      boolean streamed,
      MemorySegment x,
      double[] y,
      long yOffset) {
    try {
      Many.RUN.invokeExact(
          isa,
          MemorySegment.ofArray(matrix),
          rows,
          count,
          ahead,
          Boolean.compare(streamed, false),
          x,
          MemorySegment.ofArray(y),
          yOffset);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  private static RuntimeException unchecked(Throwable e) {
    if (e instanceof Error error) {
      throw error;
    }
    return e instanceof RuntimeException exception ? exception : new IllegalStateException(e);
  }
}
