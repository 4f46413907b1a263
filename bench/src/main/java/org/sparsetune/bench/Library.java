package org.sparsetune.bench;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.Arrays;

/** A peer's shared library. */
final class Library {
  private final SymbolLookup symbols;

  Library(Path file) {
    this(SymbolLookup.libraryLookup(file, Arena.global()));
  }

  Library(SymbolLookup symbols) {
    this.symbols = symbols;
  }

  /** Returns a handle that takes heap arrays, as the library's own kernels do. */
  MethodHandle critical(String name, FunctionDescriptor descriptor) {
    return Linker.nativeLinker()
        .downcallHandle(symbols.findOrThrow(name), descriptor, Linker.Option.critical(true));
  }

  /** Returns a function with its arguments bound, and with the C types that they suggest. */
  private MethodHandle bound(
      MemoryLayout result, String name, Object[] arguments, Linker.Option... options) {
    MemoryLayout[] layouts =
        Arrays.stream(arguments).map(Library::layoutOf).toArray(MemoryLayout[]::new);
    Object[] plain =
        Arrays.stream(arguments).map(a -> a instanceof Struct s ? s.content() : a).toArray();
    MethodHandle function =
        Linker.nativeLinker()
            .downcallHandle(
                symbols.findOrThrow(name), FunctionDescriptor.of(result, layouts), options);
    return MethodHandles.insertArguments(function, 0, plain);
  }

  Object call(MemoryLayout result, String name, Object... arguments) {
    try {
      return bound(result, name, arguments).invoke();
    } catch (Throwable e) {
      throw new IllegalStateException(name + " failed", e);
    }
  }

  /** Returns a quick call, which may take heap arrays, of a function that returns 0 for success. */
  Runnable bind(String name, Object... arguments) {
    MethodHandle function = bound(JAVA_INT, name, arguments, Linker.Option.critical(true));
    return () -> {
      int status;
      try {
        status = (int) function.invokeExact();
      } catch (Throwable e) {
        throw new IllegalStateException(e);
      }
      requireSuccess(name, status);
    };
  }

  /** Calls a function that returns 0 for success. */
  void check(String name, Object... arguments) {
    requireSuccess(name, (int) call(JAVA_INT, name, arguments));
  }

  static void requireSuccess(String name, int status) {
    if (status != 0) {
      throw new IllegalStateException(name + " returned " + status);
    }
  }

  /** Returns a copy that starts on a cache line. */
  static MemorySegment aligned(Arena arena, MemorySegment array) {
    return arena.allocate(array.byteSize(), 64).copyFrom(array);
  }

  /** An argument that is passed by value. */
  record Struct(MemoryLayout layout, MemorySegment content) {}

  private static MemoryLayout layoutOf(Object argument) {
    return switch (argument) {
      case Integer _ -> JAVA_INT;
      case Byte _ -> JAVA_BYTE;
      case Float _ -> JAVA_FLOAT;
      case Double _ -> JAVA_DOUBLE;
      case Struct struct -> struct.layout();
      default -> ADDRESS;
    };
  }
}
