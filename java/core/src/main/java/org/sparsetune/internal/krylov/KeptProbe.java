package org.sparsetune.internal.krylov;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what a probe solve found of one system. A probe that failed runs again under other limits.
 */
final class KeptProbe {
  private Conditioning found = Conditioning.UNKNOWN;
  private @Nullable Controls limits;

  Conditioning found() {
    return found;
  }

  /** Returns what the probe finds. One that was cut short proves nothing, and is not kept. */
  Conditioning run(Supplier<Conditioning> probe, Controls controls) {
    if (found.source() == Conditioning.Source.PROBE || controls.checksAlike(limits)) {
      return found;
    }
    Conditioning next = probe.get();
    if (controls.watch().cutShort() == null) {
      found = next;
      limits = controls;
    }
    return next;
  }
}
