package org.sparsetune.internal.matrix;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;

/** Opens a {@code CsrMatrix} to the library's other packages. */
public final class Storages {
  private static @Nullable Function<CsrMatrix, CsrStorage> opener;

  private Storages() {}

  /** {@code CsrMatrix} calls this when it is initialised, and so before any matrix exists. */
  public static void openWith(Function<CsrMatrix, CsrStorage> function) {
    opener = function;
  }

  public static CsrStorage of(CsrMatrix matrix) {
    return requireNonNull(opener).apply(requireNonNull(matrix, "matrix"));
  }
}
