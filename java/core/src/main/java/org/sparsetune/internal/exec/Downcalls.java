package org.sparsetune.internal.exec;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.sparsetune.internal.bindings.Abi;

/**
 * Critical handles, made from jextract's descriptors. They reach arrays on the heap without a copy
 * but hold up garbage collection, so callers keep each call short.
 */
public final class Downcalls {
  /** Each handle takes a new JVM some milliseconds to link, so each has a class of its own. */
  static final class Tasks {
    static final MethodHandle TASK =
        critical(Abi.st_run_task$address(), Abi.st_run_task$descriptor());

    private Tasks() {}
  }

  /** Linked on first use, which must follow the loading of the OpenMP library. */
  static final class OnOpenMp {
    static final MethodHandle TEAM =
        critical(Abi.st_run_team$address(), Abi.st_run_team$descriptor());

    private OnOpenMp() {}
  }

  /** Linked on first use, since most programs never need it. */
  static final class Interleaved {
    static final MethodHandle ROWS =
        critical(Abi.st_run_many$address(), Abi.st_run_many$descriptor());

    private Interleaved() {}
  }

  private Downcalls() {}

  public static MethodHandle critical(MemorySegment address, FunctionDescriptor descriptor) {
    return Linker.nativeLinker().downcallHandle(address, descriptor, Linker.Option.critical(true));
  }

  public static RuntimeException unchecked(Throwable e) {
    if (e instanceof Error error) {
      throw error;
    }
    return e instanceof RuntimeException exception ? exception : new IllegalStateException(e);
  }
}
