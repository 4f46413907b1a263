package org.sparsetune.internal.algebra;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Pattern;

/**
 * A product of two operands that is computed again and again with new values. The first call finds
 * the result's pattern and keeps it. Later calls only compute values, and give the same bits as a
 * first call would. One thread may use it at a time.
 */
public abstract class RepeatableProduct implements AutoCloseable {
  private Pattern @Nullable [] kept;

  private RepeatableProduct() {}

  /** Returns a product A B. */
  public static RepeatableProduct times() {
    return new RepeatableProduct() {
      @Override
      Csr first(Csr a, Csr b, int threads) {
        Csr product = Product.of(a, b, threads);
        keep(a, b, product);
        return product;
      }

      @Override
      Csr again(Csr a, Csr b, Pattern[] made, int threads) {
        return Product.on(made[0], new Factors(a, null, b), threads);
      }
    };
  }

  /** Returns a Galerkin product Pᵀ A P, whose operands are A and P. */
  public static RepeatableProduct galerkin() {
    return new RepeatableProduct() {
      @Override
      Csr first(Csr a, Csr p, int threads) {
        Checks.square("a Galerkin product", a.rows(), a.cols());
        if (p.rows() != a.rows()) {
          throw new IllegalArgumentException(
              "in a Galerkin product with a %s matrix, P needs %d rows, but it is %s"
                  .formatted(Checks.shape(a), a.rows(), Checks.shape(p)));
        }
        try (Csr restriction = Transpose.of(p, threads)) {
          Csr coarse = Product.of(restriction, a, p, threads);
          keep(a, p, restriction, coarse);
          return coarse;
        }
      }

      @Override
      Csr again(Csr a, Csr p, Pattern[] made, int threads) {
        try (Csr restriction = Transpose.on(made[0], p, threads)) {
          return Product.on(made[1], new Factors(restriction, a, p), threads);
        }
      }
    };
  }

  abstract Csr first(Csr left, Csr right, int threads);

  abstract Csr again(Csr left, Csr right, Pattern[] made, int threads);

  /** Keeps the patterns of both operands, and then those of the matrices made from them. */
  final void keep(Csr... matrices) {
    kept = Arrays.stream(matrices).map(m -> m.pattern().share()).toArray(Pattern[]::new);
  }

  /**
   * Returns the product.
   *
   * @throws IllegalArgumentException if an operand's pattern is not that of the first call
   */
  public final Csr apply(Csr left, Csr right, int threads) {
    if (kept == null) {
      return first(left, right, threads);
    }
    checkPattern("first", left, kept[0], threads);
    checkPattern("second", right, kept[1], threads);
    return again(left, right, Arrays.copyOfRange(kept, 2, kept.length), threads);
  }

  private static void checkPattern(String which, Csr operand, Pattern expected, int threads) {
    if (!Patterns.areEqual(operand.pattern(), expected, threads)) {
      throw new IllegalArgumentException(
          "the %s operand has another pattern than in the first call: %s"
              .formatted(which, Patterns.difference(operand.pattern(), expected)));
    }
  }

  @Override
  public final void close() {
    if (kept != null) {
      Arrays.stream(kept).forEach(Pattern::close);
      kept = null;
    }
  }
}
