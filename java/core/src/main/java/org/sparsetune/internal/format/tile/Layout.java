package org.sparsetune.internal.format.tile;

import java.util.Locale;

/** How a tile stores its entries. Each format lists its layouts in an enum. */
public interface Layout {
  String name();

  /** Returns the name of its kernel, as {@code native/kernels/list.h} has it. */
  default String kernel() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the name that users see. */
  default String label() {
    return kernel().replace('_', ' ');
  }
}
