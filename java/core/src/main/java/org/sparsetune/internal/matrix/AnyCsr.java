package org.sparsetune.internal.matrix;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A real or a complex matrix, for code that serves both. */
public sealed interface AnyCsr extends AutoCloseable permits Csr, ComplexCsr {
  /** Returns the real part, which stays this matrix's. Its pattern is that of the whole. */
  Csr real();

  /** Returns the imaginary part likewise, or null for a real matrix. */
  @Nullable Csr imaginary();

  /** Returns how many doubles a value takes. */
  default int parts() {
    return imaginary() == null ? 1 : 2;
  }

  int rows();

  int cols();

  long nonzeros();

  /** Adds an owner, and returns this matrix. */
  AnyCsr share();

  /** Adds an owner and returns this matrix, or returns null if it has been freed. */
  @Nullable AnyCsr tryShare();

  /** Returns a matrix on this pattern, with values in the order in which its entries were given. */
  AnyCsr withValues(double[] given, int threads);

  /** Returns the matrix of what an operation makes of each part. It must give equal patterns. */
  default AnyCsr mapParts(UnaryOperator<Csr> operation) {
    Csr imaginary = imaginary();
    Csr real = operation.apply(real());
    return imaginary == null ? real : ComplexCsr.of(real, () -> operation.apply(imaginary));
  }

  @Override
  void close();
}
