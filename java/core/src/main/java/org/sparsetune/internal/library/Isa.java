package org.sparsetune.internal.library;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.sparsetune.internal.bindings.Abi;

/** The instruction sets of the native kernels, slowest first, in the order of {@code st_isa}. */
public enum Isa {
  PORTABLE,
  NEON,
  AVX2,
  AVX512,
  /** The single-precision build, which runs wherever NEON or AVX2 does. */
  FLOATS;

  public int code() {
    return ordinal();
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /**
   * Returns those in double precision that this machine runs. The native library must be loaded.
   */
  public static List<Isa> supported() {
    return Arrays.stream(values())
        .filter(isa -> isa != FLOATS && Abi.st_supports(isa.code()) != 0)
        .toList();
  }
}
