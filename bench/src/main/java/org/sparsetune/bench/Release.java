package org.sparsetune.bench;

import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Another version of sparsetune, in a class loader of its own, to show what a change has cost. */
final class Release {
  private final ClassLoader loader;

  Release(Path jar) {
    try {
      loader =
          new URLClassLoader(new URL[] {jar.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }

  Contender enter(Problem problem, int threads, Operation operation) {
    try {
      boolean floats = operation == Operation.FLOAT;
      Class<?> planType =
          loader.loadClass(floats ? "org.sparsetune.FloatPlan" : "org.sparsetune.Plan");
      Object matrix = matrix(operation.stored(problem));
      Object options = options(threads);
      long start = System.nanoTime();
      Object plan =
          planType
              .getMethod("tune", matrix.getClass(), options.getClass())
              .invoke(null, matrix, options);
      double seconds = (System.nanoTime() - start) * 1e-9;

      MemorySegment result = operation.y(problem);
      Object x = operation.x(problem).heapBase().orElseThrow();
      Object y = result.heapBase().orElseThrow();
      Runnable multiply =
          switch (operation) {
            case COMPLEX ->
                throw new IllegalArgumentException("another release races only in real operations");
            case PLAIN, FLOAT -> bind(plan, "multiply", x, y);
            case TRANSPOSED -> bind(plan, "multiplyTransposed", x, y);
            case EIGHT -> bind(plan, "multiplyInterleaved", Operation.VECTORS, x, y);
          };
      return new Contender(
          "release",
          multiply,
          () -> operation.product(problem, result),
          bind(plan, "close"),
          seconds,
          null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("the release does not have this API", e);
    }
  }

  private Object matrix(Problem p) throws ReflectiveOperationException {
    return loader
        .loadClass("org.sparsetune.CsrMatrix")
        .getMethod("of", int.class, int.class, int[].class, int[].class, double[].class)
        .invoke(null, p.rows, p.cols, p.rowPtr, p.colIdx, p.values);
  }

  private Object options(int threads) throws ReflectiveOperationException {
    Class<?> type = loader.loadClass("org.sparsetune.Options");
    return type.getMethod("threads", int.class)
        .invoke(type.getMethod("defaults").invoke(null), threads);
  }

  private static Runnable bind(Object plan, String method, Object... arguments)
      throws ReflectiveOperationException {
    Class<?>[] types = Stream.of(arguments).map(Object::getClass).toArray(Class<?>[]::new);
    MethodHandle handle =
        MethodHandles.publicLookup()
            .bind(plan, method, MethodType.methodType(void.class, types).unwrap());
    return MethodHandleProxies.asInterfaceInstance(
        Runnable.class, MethodHandles.insertArguments(handle, 0, arguments));
  }
}
