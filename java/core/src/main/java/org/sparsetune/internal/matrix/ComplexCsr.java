package org.sparsetune.internal.matrix;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An immutable complex matrix: two real ones on the same {@link Pattern}, so that a position names
 * the same entry in both. It owns one share of each.
 */
public record ComplexCsr(Csr real, Csr imaginary) implements AnyCsr {
  /** Takes over the real part, and closes it if the imaginary part cannot be made. */
  public static ComplexCsr of(Csr real, Supplier<Csr> onEqualPattern) {
    try (Csr imaginary = onEqualPattern.get()) {
      if (Math.max(real.rows(), real.cols()) > Pattern.MAX_DIMENSION / 2) {
        throw new IllegalArgumentException(
            "a complex matrix cannot be %d x %d, since no array could hold its vectors"
                .formatted(real.rows(), real.cols()));
      }
      return new ComplexCsr(real, real.withValuesOf(imaginary));
    } catch (RuntimeException | Error e) {
      real.close();
      throw e;
    }
  }

  /**
   * Makes the real part from those of the values, and puts the imaginary parts in the same places.
   *
   * @param values each real part before its imaginary part
   * @param entries how many complex numbers the values must hold at least
   */
  public static ComplexCsr of(
      double[] values, long entries, Function<double[], Csr> maker, int threads) {
    if (requireNonNull(values, "values").length % 2 != 0 || values.length / 2 < entries) {
      throw new IllegalArgumentException(
          "values has %d numbers for %d entries, but each entry takes two: its real and its imaginary part"
              .formatted(values.length, entries));
    }
    Csr real = maker.apply(part(values, 0));
    return of(real, () -> real.withValues(part(values, 1), threads));
  }

  private static double[] part(double[] values, int offset) {
    double[] part = new double[values.length / 2];
    for (int k = 0; k < part.length; k++) {
      part[k] = values[2 * k + offset];
    }
    return part;
  }

  @Override
  public ComplexCsr withValues(double[] given, int threads) {
    return of(given, real.order().given(), part -> real.withValues(part, threads), threads);
  }

  @Override
  public @Nullable ComplexCsr tryShare() {
    if (real.tryShare() == null) {
      return null;
    }
    if (imaginary.tryShare() == null) {
      real.close();
      return null;
    }
    return this;
  }

  @Override
  public ComplexCsr share() {
    real.share();
    imaginary.share();
    return this;
  }

  public Pattern pattern() {
    return real.pattern();
  }

  @Override
  public int rows() {
    return real.rows();
  }

  @Override
  public int cols() {
    return real.cols();
  }

  @Override
  public long nonzeros() {
    return real.nonzeros();
  }

  @Override
  public void close() {
    real.close();
    imaginary.close();
  }
}
