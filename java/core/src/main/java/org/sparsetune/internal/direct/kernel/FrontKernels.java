package org.sparsetune.internal.direct.kernel;

import org.sparsetune.internal.exec.Kernels;
import org.sparsetune.internal.exec.NativeKernels;

/**
 * The dense steps on a front. Each thread needs an instance of its own. A region's first row starts
 * a strip, and its last row ends a strip or the front, unless a method says otherwise.
 */
public interface FrontKernels {
  static FrontKernels of(Kernels backend) {
    if (backend instanceof NativeKernels inC) {
      return new FrontKernelsInC(inC.instructionSet());
    }
    return new FrontKernelsInJava(
        backend.kind() == Kernels.Kind.VECTOR ? VectorTileProduct.create() : new TileProduct());
  }

  /**
   * Subtracts the sum of a[i][k] b[j][k] over some k before the region from each c[i][j] in it. If
   * a is b, each term takes the sign of pivot k, and the mirror image of b[j][k].
   *
   * @param overwrites whether to subtract from zero
   */
  void update(
      Trapezoid c,
      Region region,
      Trapezoid a,
      Trapezoid b,
      Pivots pivots,
      int depthFrom,
      int depthTo,
      boolean overwrites);

  /**
   * Eliminates a region's columns in their order, eight at a time, until a pivot is small or its
   * column in these rows is too large. Each group of eight is saved before it is changed. The first
   * column starts a strip. The region holds all of its columns' diagonal block, or else lies under
   * one that has been eliminated.
   *
   * @param pending the first eliminated column by which the later ones are not yet updated
   * @return the first column that failed, or the end of the columns
   */
  int eliminate(PivotBlock block, Region region, int pending);

  /**
   * Adds each from[i][j] of a region, with any bounds, to the entry of {@code to} whose row is
   * {@code map[i - mapOrigin]} and whose column is {@code map[j - mapOrigin]}. The map ascends.
   */
  void extendAdd(Trapezoid to, Trapezoid from, Region region, int[] map, int mapOrigin);

  /**
   * Takes the steps of a forward substitution that use a region's entries. With one lane, the rows
   * may start anywhere after the columns.
   *
   * @param w for each row of the front, up to the end of its strip, 1, 8, 16 or 24 lanes of each
   *     plane
   */
  void forward(Trapezoid factor, Region region, double[] w, int lanes);

  /** Takes the steps of a substitution with the transposed factor that use a region's entries. */
  void backward(Trapezoid factor, Region region, double[] w, int lanes);
}
