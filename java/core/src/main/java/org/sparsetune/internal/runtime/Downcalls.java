package org.sparsetune.internal.runtime;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Critical handles, made from jextract's descriptors. They reach arrays on the heap without a copy
 * but hold up garbage collection, so callers keep each call short. A handle takes a new JVM some
 * milliseconds to link, so one that a program may not need has a class of its own.
 */
public final class Downcalls {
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
