package org.sparsetune.internal.exec;

import java.util.concurrent.atomic.AtomicBoolean;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.NativeLibrary;

/** A back end, and the reason that it was taken. Each is probed once, and only if it is wanted. */
public record KernelChoice(Kernels kernels, String reason) {
  private static final AtomicBoolean FALLBACK_LOGGED = new AtomicBoolean();

  /**
   * Returns one kind of back end.
   *
   * @throws UnsupportedOperationException if it cannot run here
   */
  public static KernelChoice of(Kernels.Kind kind) {
    Kernels kernels =
        switch (kind) {
          case NATIVE -> {
            // NativeKernels reads the library as it is initialised, which "new" would do first.
            Isa isa = NativeLibrary.ISA.orThrow(kind.name());
            yield new NativeKernels(isa, Precision.DOUBLE);
          }
          case VECTOR -> VectorSupport.KERNELS.orThrow(kind.name());
          case SCALAR -> JavaKernels.SCALAR;
        };
    return new KernelChoice(kernels, "it was requested");
  }

  /** Returns the fastest back end that runs. The first time that is not native, it logs why. */
  public static KernelChoice best() {
    Isa isa = NativeLibrary.ISA.value();
    if (isa != null) {
      return new KernelChoice(
          new NativeKernels(isa, Precision.DOUBLE), "the native library loaded");
    }
    String noNative = "no native kernels: " + NativeLibrary.ISA.reason();
    Kernels vector = VectorSupport.KERNELS.value();
    KernelChoice choice =
        vector != null
            ? new KernelChoice(vector, noNative)
            : new KernelChoice(
                JavaKernels.SCALAR,
                noNative + "; no Vector API: " + VectorSupport.KERNELS.reason());
    if (!FALLBACK_LOGGED.getAndSet(true)) {
      System.getLogger("org.sparsetune")
          .log(
              System.Logger.Level.WARNING,
              "using the " + choice.kernels().kind() + " back end; " + choice.reason());
    }
    return choice;
  }

  public KernelChoice in(Precision precision) {
    return new KernelChoice(kernels.in(precision), reason);
  }
}
