package org.sparsetune.internal.eigen;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Singular triplets that are completed from their right vectors, and judged on fresh products. */
public final class Triplets {
  /** A residual under this share of the largest singular value is rounding. */
  private static final double ROUNDING = 2048 * Math.ulp(1.0);

  private static final double ORTHONORMAL = 64 * Math.ulp(1.0);

  /** The vectors on one side of a matrix, and the product that takes them to the other side. */
  public record Side(Blocks blocks, BlockOperator across) {}

  public final Block left;
  public final Block right;
  public final double[] values;
  public final double[] residuals;
  public final boolean converged;

  /** Takes over the right vectors, which are in descending order of their values. */
  public Triplets(Side columns, Side rows, Block v, double tolerance) {
    int count = v.count();
    right = v;
    orthonormalise(columns.blocks, right);
    Block forward = rows.blocks.allocate(count);
    columns.across.multiply(1, right, forward);
    double scale = scaleDown(rows.blocks, forward);
    left = rows.blocks.allocate(count);
    rows.blocks.copy(forward, left);
    orthonormalise(rows.blocks, left);
    Block backward = columns.blocks.allocate(count);
    rows.across.multiply(scale, left, backward);

    double[][] projected = rows.blocks.gram(left, forward);
    double[] sigma =
        IntStream.range(0, count).mapToDouble(j -> Math.max(0, projected[j][j])).toArray();
    rows.blocks.subtract(left, Small.diagonal(sigma), forward);
    columns.blocks.subtract(right, Small.diagonal(sigma), backward);
    double[] leftNorms = rows.blocks.norms(forward);
    double[] norms = columns.blocks.norms(backward);
    Arrays.setAll(norms, j -> Math.max(norms[j], leftNorms[j]));
    rows.blocks.free(forward);
    columns.blocks.free(backward);
    converged =
        IntStream.range(0, count)
            .allMatch(j -> norms[j] <= Math.max(tolerance * sigma[j], ROUNDING * sigma[0]));
    values = Arrays.stream(sigma).map(value -> value / scale).toArray();
    residuals = Arrays.stream(norms).map(norm -> norm / scale).toArray();
  }

  /** Scales a block by a power of two so that its squares are in range, and returns that factor. */
  private static double scaleDown(Blocks blocks, Block x) {
    double[] sizes =
        blocks.read(
            x.head(1),
            (_, _, entries, length) -> {
              double sum = 0;
              for (int i = 0; i < length; i++) {
                sum += Math.abs(entries[i]);
              }
              return sum;
            });
    double scale = Math.scalb(1.0, -Math.clamp(Math.getExponent(sizes[0]), -1000, 1000));
    double[] factors = new double[x.count()];
    Arrays.fill(factors, scale);
    blocks.multiply(x, Small.diagonal(factors), x);
    return scale;
  }

  /** Runs Gram-Schmidt in order, and replaces a vector that adds nothing by a random one. */
  private static void orthonormalise(Blocks blocks, Block x) {
    double[][] gram = blocks.gram(x, x);
    Small.requireFinite(gram);
    boolean isOrthogonal = true;
    for (int j = 0; j < gram.length; j++) {
      for (int i = 0; i < j; i++) {
        isOrthogonal &= Math.abs(gram[j][i]) <= ORTHONORMAL * Math.sqrt(gram[i][i] * gram[j][j]);
      }
      isOrthogonal &= gram[j][j] > ORTHONORMAL * ORTHONORMAL * gram[0][0];
    }
    if (isOrthogonal) {
      blocks.multiply(
          x,
          Small.diagonal(
              IntStream.range(0, gram.length)
                  .mapToDouble(j -> 1 / Math.sqrt(gram[j][j]))
                  .toArray()),
          x);
      return;
    }
    RandomVectors random = new RandomVectors(blocks, 0);
    try (Basis basis = new Basis(blocks, null, x.count())) {
      for (int j = 0; j < x.count(); j++) {
        blocks.copy(x.slice(j, 1), basis.next(1));
        basis.extend(1);
        basis.fill(j + 1, random);
      }
      blocks.copy(basis.vectors(), x);
    }
  }
}
