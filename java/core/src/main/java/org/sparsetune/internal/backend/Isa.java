package org.sparsetune.internal.backend;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The instruction sets of the native kernels, slowest first, in the order of {@code st_isa}. */
public enum Isa {
  PORTABLE,
  NEON,
  AVX2,
  AVX512;

  public int code() {
    return ordinal();
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns those that this machine runs. The native library must be loaded. */
  public static List<Isa> supported() {
    return Arrays.stream(values()).filter(isa -> Downcalls.supports(isa.code())).toList();
  }
}
