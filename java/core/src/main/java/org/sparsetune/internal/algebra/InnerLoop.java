package org.sparsetune.internal.algebra;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.sparsetune.internal.matrix.CsrCells;

/**
 * A loop over some of a matrix's positions that the JIT compiles by itself, never as part of its
 * caller.
 *
 * <p>Each access to a segment is hundreds of bytecodes, and the JIT inlines only so many into one
 * method. Where it merged several loops, the last ones would make a call for every access, at a
 * third of the speed. It cannot inline through a method handle that is not a constant.
 */
final class InnerLoop<T> {
  /** The loop, as a method of its owner. */
  interface Body<T> {
    void run(T owner, CsrCells cells, long from, long to);
  }

  private final MethodHandle handle;

  /** A handle is slow until it has been compiled, so each loop belongs in a static field. */
  InnerLoop(Body<T> body) {
    MethodType type =
        MethodType.methodType(void.class, Object.class, CsrCells.class, long.class, long.class);
    try {
      handle = MethodHandles.lookup().findVirtual(Body.class, "run", type).bindTo(body);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("InnerLoop.Body.run is missing", e);
    }
  }

  void run(T owner, CsrCells cells, long from, long to) {
    try {
      handle.invokeExact((Object) owner, cells, from, to);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError("a body throws no checked exception", e);
    }
  }
}
