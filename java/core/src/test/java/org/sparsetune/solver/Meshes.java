package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.sparsetune.CsrMatrix;

/** Matrices that are too large to be dense, and a check of their solutions by the textbook loop. */
final class Meshes {
  private Meshes() {}

  /** The weight of the edge between two nodes. */
  interface Conductance {
    double between(int i, int j);
  }

  static void addEdge(CsrMatrix.Builder builder, int i, int j, double weight) {
    builder.add(i, i, weight).add(j, j, weight).add(i, j, -weight).add(j, i, -weight);
  }

  /** Diffusion on a square grid, whose first line is tied to zero with a weight. */
  static CsrMatrix grid(int side, double tie, Conductance conductance) {
    CsrMatrix.Builder builder = CsrMatrix.builder(side * side, side * side);
    for (int i = 0; i < side * side; i++) {
      if (i % side > 0) {
        addEdge(builder, i - 1, i, conductance.between(i - 1, i));
      }
      if (i >= side) {
        addEdge(builder, i - side, i, conductance.between(i - side, i));
      } else {
        builder.add(i, i, tie);
      }
    }
    return builder.build();
  }

  static CsrMatrix poisson(int side) {
    return grid(side, 1, (_, _) -> 1);
  }

  /** Diffusion on a grid of three sides, whose first line is tied to zero. */
  static CsrMatrix cube(int... sides) {
    int rows = sides[0] * sides[1] * sides[2];
    CsrMatrix.Builder builder = CsrMatrix.builder(rows, rows);
    for (int i = 0; i < rows; i++) {
      builder.add(i, i, i < sides[0] ? 1 : 0);
      for (int axis = 0, stride = 1; axis < 3; stride *= sides[axis++]) {
        if (i / stride % sides[axis] > 0) {
          addEdge(builder, i - stride, i, 1);
        }
      }
    }
    return builder.build();
  }

  /** Diffusion and upwind convection, with a wind along the grid's diagonal. */
  static CsrMatrix convection(int side, double wind) {
    CsrMatrix.Builder builder = CsrMatrix.builder(side * side, side * side);
    for (int i = 0; i < side * side; i++) {
      builder.add(i, i, 2 * wind);
      if (i % side > 0) {
        builder.add(i, i - 1, -wind);
      }
      if (i >= side) {
        builder.add(i, i - side, -wind);
      }
    }
    return poisson(side).plus(1, builder.build());
  }

  /** The Laplacian of some separate paths. It is singular. */
  static CsrMatrix paths(int count, int length) {
    CsrMatrix.Builder builder = CsrMatrix.builder(count * length, count * length);
    IntStream.range(0, count * length)
        .filter(i -> i % length > 0)
        .forEach(i -> addEdge(builder, i - 1, i, 1));
    return builder.build();
  }

  /** Returns the positions of a box's nodes, far from the origin. The first axis runs fastest. */
  static double[] positions(int... sides) {
    double[] positions = new double[sides.length * Arrays.stream(sides).reduce(1, (a, b) -> a * b)];
    for (int k = 0; k < positions.length; k++) {
      int rest = k / sides.length;
      for (int axis = 0; axis < k % sides.length; axis++) {
        rest /= sides[axis];
      }
      positions[k] = 1e6 + rest % sides[k % sides.length];
    }
    return positions;
  }

  /**
   * Bars between all neighbours, also across the diagonals. The first nodes are held by springs.
   */
  static CsrMatrix truss(int dimensions, double[] positions, int held) {
    CsrMatrix.Builder builder = CsrMatrix.builder(positions.length, positions.length);
    IntStream.range(0, held * dimensions).forEach(k -> builder.add(k, k, 10));
    double[] bar = new double[dimensions];
    for (int i = 0; i < positions.length; i += dimensions) {
      for (int j = Math.max(0, i - 2 * held * dimensions); j < i; j += dimensions) {
        for (int axis = 0; axis < dimensions; axis++) {
          bar[axis] = positions[i + axis] - positions[j + axis];
        }
        for (int k = 0;
            k < dimensions * dimensions && Arrays.stream(bar).allMatch(d -> d * d <= 1);
            k++) {
          int u = k / dimensions;
          int v = k % dimensions;
          double entry = bar[u] * bar[v];
          builder.add(i + u, i + v, entry).add(j + u, j + v, entry);
          builder.add(i + u, j + v, -entry).add(j + u, i + v, -entry);
        }
      }
    }
    return builder.build();
  }

  /** Returns the matrix in a random numbering. */
  static CsrMatrix shuffled(CsrMatrix matrix, long seed) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, matrix.rows()).boxed().toList());
    Collections.shuffle(order, new SplittableRandom(seed));
    return matrix.permuted(order.stream().mapToInt(i -> i).toArray());
  }

  static double[] times(CsrMatrix a, double[] x) {
    int[] columns = new int[a.cols()];
    double[] values = new double[a.cols()];
    double[] y = new double[a.rows()];
    for (int row = 0; row < y.length; row++) {
      for (int k = a.copyRow(row, columns, values, 0) - 1; k >= 0; k--) {
        y[row] += values[k] * x[columns[k]];
      }
    }
    return y;
  }

  /** Returns the values row by row. */
  static double[] values(CsrMatrix a) {
    int[] columns = new int[(int) a.nonzeros()];
    double[] values = new double[columns.length];
    for (int row = 0, at = 0; row < a.rows(); row++) {
      at += a.copyRow(row, columns, values, at);
    }
    return values;
  }

  /** Returns the largest difference. AssertJ compares long arrays in quadratic time. */
  static double distance(double[] a, double[] b) {
    return IntStream.range(0, a.length).mapToDouble(i -> Math.abs(a[i] - b[i])).max().orElse(0);
  }

  /** Asserts that a solver finds a known solution, and returns its iterations. */
  static int assertSolves(Solver solver, CsrMatrix a) {
    double[] expected = new SplittableRandom(1).doubles(a.cols(), 1, 2).toArray();
    double[] x = new double[a.cols()];
    SolveResult result = solver.tolerance(1e-11).solve(times(a, expected), x).orThrow();
    assertThat(distance(x, expected)).as(solver.explain()).isLessThan(1e-4);
    return result.iterations();
  }
}
