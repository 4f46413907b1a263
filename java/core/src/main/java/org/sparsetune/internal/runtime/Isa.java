package org.sparsetune.internal.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.sparsetune.internal.bindings.Abi;

/** The instruction sets of the native kernels, slowest first. */
public enum Isa {
  PORTABLE,
  NEON,
  AVX2,
  AVX512;

  /** Returns its number in the C interface. The native library must be loaded. */
  public int code() {
    return switch (this) {
      case PORTABLE -> Abi.ST_ISA_PORTABLE();
      case NEON -> Abi.ST_ISA_NEON();
      case AVX2 -> Abi.ST_ISA_AVX2();
      case AVX512 -> Abi.ST_ISA_AVX512();
    };
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns those that this machine runs. The native library must be loaded. */
  public static List<Isa> supported() {
    List<Isa> supported = new ArrayList<>();
    for (Isa isa : values()) {
      if (Abi.st_supports(isa.code()) != 0) {
        supported.add(isa);
      }
    }
    return supported;
  }
}
