package org.sparsetune.internal.backend;

import java.util.concurrent.atomic.AtomicBoolean;
import org.sparsetune.Backend;
import org.sparsetune.internal.library.Isa;
import org.sparsetune.internal.library.NativeLibrary;

/** Finds the back end to use, and says why. Each is probed once, and only when it is wanted. */
public final class Engines {
  /** A back end and the reason that it was taken. */
  public record Choice(Engine engine, String reason) {}

  private static final AtomicBoolean FALLBACK_LOGGED = new AtomicBoolean();

  private Engines() {}

  /**
   * Returns the wanted back end, or for {@code AUTO} the best.
   *
   * @throws UnsupportedOperationException if a named back end cannot run
   */
  public static Choice choose(Backend wanted) {
    Engine named =
        switch (wanted) {
          case AUTO -> null;
          case NATIVE -> new NativeEngine(NativeLibrary.ISA.orThrow(wanted));
          case VECTOR -> VectorSupport.ENGINE.orThrow(wanted);
          case SCALAR -> JavaEngine.SCALAR;
        };
    return named == null ? best() : new Choice(named, "it was requested");
  }

  private static Choice best() {
    Isa isa = NativeLibrary.ISA.value();
    if (isa != null) {
      return new Choice(new NativeEngine(isa), "the native library loaded");
    }
    String noNative = "no native kernels: " + NativeLibrary.ISA.reason();
    Engine vector = VectorSupport.ENGINE.value();
    Choice choice =
        vector != null
            ? new Choice(vector, noNative)
            : new Choice(
                JavaEngine.SCALAR, noNative + "; no Vector API: " + VectorSupport.ENGINE.reason());
    if (!FALLBACK_LOGGED.getAndSet(true)) {
      System.getLogger("org.sparsetune")
          .log(
              System.Logger.Level.WARNING,
              "using the " + choice.engine().backend() + " back end; " + choice.reason());
    }
    return choice;
  }
}
