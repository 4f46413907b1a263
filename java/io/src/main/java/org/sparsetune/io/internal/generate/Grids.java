package org.sparsetune.io.internal.generate;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.sparsetune.CsrMatrix;

/** Symmetric positive definite matrices on the nodes of a cube. */
public final class Grids {
  private static final int UNKNOWNS = 3;

  /** Mesh nodes are numbered at random within runs of this many. */
  private static final int SHUFFLED_RUN = 256;

  private interface Neighbour {
    void visit(int node, int axesApart);
  }

  private Grids() {}

  /** The 7-point Laplacian: 6 on the diagonal and -1 beside it. */
  public static CsrMatrix poisson(int side) {
    return RowBuffer.square(
        side * side * side,
        (row, entries) ->
            around(side, row, 1, (node, apart) -> entries.add(node, apart == 0 ? 6 : -1)));
  }

  /** A 27-point stencil in which each pair of nodes has a value of its own. */
  public static CsrMatrix stencil27(int side, long seed) {
    return RowBuffer.square(
        side * side * side,
        (row, entries) ->
            around(side, row, 3, (node, _) -> entries.add(node, value(row, node, 27, seed))));
  }

  /** Three unknowns a node. Each node is linked to about 14 of the 26 around it, at random. */
  public static CsrMatrix mesh(int side, long seed) {
    int nodes = side * side * side;
    int[] nodeAt = IntStream.range(0, nodes).toArray();
    int[] numberOf = new int[nodes];
    SplittableRandom random = new SplittableRandom(seed);
    for (int i = nodes - 1; i >= 0; i--) {
      int j = i - random.nextInt(i % SHUFFLED_RUN + 1);
      int node = nodeAt[j];
      nodeAt[j] = nodeAt[i];
      nodeAt[i] = node;
      numberOf[node] = i;
    }
    return RowBuffer.square(
        UNKNOWNS * nodes,
        (row, entries) -> {
          int own = nodeAt[row / UNKNOWNS];
          around(
              side,
              own,
              3,
              (node, apart) -> {
                if (apart <= 1 || pairRandom(own, node, ~seed) < 0.4) {
                  for (int i = 0; i < UNKNOWNS; i++) {
                    int column = numberOf[node] * UNKNOWNS + i;
                    entries.add(column, value(row, column, 27 * UNKNOWNS, seed));
                  }
                }
              });
        });
  }

  /** Visits a node and those that differ from it by one step along at most {@code axes} axes. */
  private static void around(int side, int node, int axes, Neighbour action) {
    int x = node % side;
    int y = node / side % side;
    int z = node / side / side;
    for (int k = Math.max(0, z - 1); k <= Math.min(side - 1, z + 1); k++) {
      for (int j = Math.max(0, y - 1); j <= Math.min(side - 1, y + 1); j++) {
        for (int i = Math.max(0, x - 1); i <= Math.min(side - 1, x + 1); i++) {
          int apart = Math.abs(k - z) + Math.abs(j - y) + Math.abs(i - x);
          if (apart <= axes) {
            action.visit((k * side + j) * side + i, apart);
          }
        }
      }
    }
  }

  /** The diagonal outweighs a row of up to {@code width} entries. */
  private static double value(int row, int column, int width, long seed) {
    double random = pairRandom(row, column, seed);
    return row == column ? width + random : -random;
  }

  /** Returns a number in [0, 1) that does not depend on the order of the pair. */
  private static double pairRandom(int a, int b, long seed) {
    long pair = (long) Math.min(a, b) << Integer.SIZE | Math.max(a, b);
    return new SplittableRandom(pair ^ (seed * 0x2545F4914F6CDD1DL)).nextDouble();
  }
}
