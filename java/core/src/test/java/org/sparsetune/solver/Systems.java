package org.sparsetune.solver;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Example;
import org.sparsetune.LinearOperator;
import org.sparsetune.Plan;

/** The matrices, methods and preconditioners that the solvers' tests combine. */
final class Systems {
  private Systems() {}

  enum Kind {
    CG,
    MINRES,
    BICGSTAB,
    GMRES,
    LSQR;

    boolean needsSymmetry() {
      return this == CG || this == MINRES;
    }

    Solver on(LinearOperator operator) {
      return switch (this) {
        case CG -> Solver.cg(operator);
        case MINRES -> Solver.minres(operator);
        case BICGSTAB -> Solver.bicgstab(operator);
        case GMRES -> Solver.gmres(operator);
        case LSQR -> Solver.lsqr(operator);
      };
    }

    /** LSQR goes without the preconditioner. */
    Solver on(Plan plan, With with) {
      return switch (this == LSQR ? With.NONE : with) {
        case NONE -> on(plan);
        case JACOBI -> on(plan).preconditioner(Preconditioner.jacobi(plan.matrix()));
        case ILU0 -> on(plan).preconditioner(Preconditioner.ilu0(plan.matrix()));
        case IC0 -> on(plan).preconditioner(Preconditioner.ic0(plan.matrix()));
      };
    }
  }

  enum With {
    NONE,
    JACOBI,
    ILU0,
    IC0
  }

  static Plan plan(double[]... dense) {
    return Plan.tune(Example.of(dense).matrix());
  }

  /** Diagonally dominant, and so positive definite if it is symmetric. Its first row is long. */
  static double[][] dominant(int order, long seed, boolean symmetric) {
    SplittableRandom random = new SplittableRandom(seed);
    double[][] dense = new double[order][order];
    for (int k = 0; k < 3 * order; k++) {
      int i = k < order ? 0 : random.nextInt(order);
      int j = random.nextInt(order);
      dense[i][j] = random.nextDouble(-1, 1);
      dense[j][i] = symmetric ? dense[i][j] : random.nextDouble(-1, 1);
    }
    for (int i = 0; i < order; i++) {
      dense[i][i] = 0.5 + Arrays.stream(dense[i]).map(Math::abs).sum();
    }
    return dense;
  }

  static CsrMatrix chain(int order) {
    CsrMatrix.Builder builder = CsrMatrix.builder(order, order).add(0, 0, 2.001);
    IntStream.range(1, order)
        .forEach(i -> builder.add(i, i, 2.001).add(i, i - 1, -1).add(i - 1, i, -1));
    return builder.build();
  }

  /** The Laplacian of a grid with Neumann boundaries, plus a shift. Unshifted, it is singular. */
  static double[][] grid(int width, int height, double shift) {
    double[][] dense = new double[width * height][width * height];
    for (int i = 0; i < dense.length; i++) {
      dense[i][i] += shift;
      for (int j : new int[] {i % width == 0 ? -1 : i - 1, i - width}) {
        if (j >= 0) {
          dense[i][j] = -1;
          dense[j][i] = -1;
          dense[i][i]++;
          dense[j][j]++;
        }
      }
    }
    return dense;
  }

  static double[] random(int length, long seed) {
    return new SplittableRandom(seed).doubles(length, -1, 1).toArray();
  }

  static double[] map(double[] vector, DoubleUnaryOperator change) {
    return Arrays.stream(vector).map(change).toArray();
  }

  /** Returns the 2-norm of b - A x over that of b, by the textbook loop. */
  static double residual(Example a, double[] b, double[] x) {
    double[] product = a.times(x);
    double squares =
        IntStream.range(0, b.length).mapToDouble(i -> Math.pow(b[i] - product[i], 2)).sum();
    return Math.sqrt(squares / Arrays.stream(b).map(v -> v * v).sum());
  }

  /** An operator of a user's own, which counts its products and sees changes to its matrix. */
  static final class Counting implements LinearOperator {
    Example matrix;
    int products;

    Counting(Example matrix) {
      this.matrix = matrix;
    }

    @Override
    public int rows() {
      return matrix.rows();
    }

    @Override
    public int cols() {
      return matrix.cols();
    }

    @Override
    public void multiply(double[] x, double[] y) {
      products++;
      System.arraycopy(matrix.times(x), 0, y, 0, y.length);
    }
  }
}
