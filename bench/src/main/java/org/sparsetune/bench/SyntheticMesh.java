package org.sparsetune.bench;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.internal.order.Permutation;

/**
 * Families for training that are like assembled meshes: a grid with some of its diagonal edges. The
 * seed also picks a numbering: the grid's own, or that of a mesher that refines in several rounds.
 */
enum SyntheticMesh {
  CELLS(3, 1, 0, true),
  TRIANGLES(2, 1, 0.5, true),
  TETRAHEDRA(3, 1, 0.4, true),
  CONVECTION(3, 1, 0.4, false),
  SHEET(2, 2, 0.5, true),
  SOLID(3, 3, 0.4, true),
  FLUID(3, 4, 0.4, false);

  private static final int ROUNDS = 64;

  private final int dimensions;
  private final int unknowns;
  private final double diagonalShare;
  private final boolean symmetric;

  SyntheticMesh(int dimensions, int unknowns, double diagonalShare, boolean symmetric) {
    this.dimensions = dimensions;
    this.unknowns = unknowns;
    this.diagonalShare = diagonalShare;
    this.symmetric = symmetric;
  }

  CsrMatrix make(long nonzeros, long seed) {
    int near = 1 + 2 * dimensions;
    double degree = near + diagonalShare * (Math.pow(3, dimensions) - near);
    int nodes = (int) Math.max(64, nonzeros / degree / unknowns / unknowns);
    int side = (int) Math.pow(nodes, 1.0 / dimensions);
    int[] order = numbering(nodes, this == CELLS || seed % 3 == 0 ? 1 : ROUNDS, seed);
    int[] place = Permutation.ofOldIndices(order).newIndices();
    CsrMatrix.RowBuilder builder = CsrMatrix.rowBuilder(nodes * unknowns, nodes * unknowns);
    int[] columns = new int[27 * unknowns];
    double[] values = new double[columns.length];
    for (int node : order) {
      int count = 0;
      for (int step = 0; step < Math.pow(3, dimensions); step++) {
        int dx = step % 3 - 1;
        int dy = step / 3 % 3 - 1;
        int dz = dimensions == 2 ? 0 : step / 9 - 1;
        int other = node + dx + side * (dy + side * dz);
        boolean isEdge =
            dx * dx + dy * dy + dz * dz <= 1 || random(node, other, true) < diagonalShare;
        for (int i = 0; isEdge && other >= 0 && other < nodes && i < unknowns; i++) {
          columns[count++] = place[other] * unknowns + i;
        }
      }
      Arrays.sort(columns, 0, count);
      for (int row = place[node] * unknowns; row < (place[node] + 1) * unknowns; row++) {
        for (int k = 0; k < count; k++) {
          values[k] = random(row, columns[k], symmetric);
        }
        builder.addRow(columns, values, count);
      }
    }
    return builder.build();
  }

  /** Each round numbers a random part of the nodes, in the grid's order. */
  private static int[] numbering(int nodes, int rounds, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return IntStream.range(0, nodes)
        .mapToLong(node -> (long) (rounds == 1 ? 0 : random.nextInt(rounds)) << Integer.SIZE | node)
        .sorted()
        .mapToInt(key -> (int) key)
        .toArray();
  }

  private static double random(int i, int j, boolean sameBothWays) {
    boolean swaps = sameBothWays && j < i;
    return new SplittableRandom((long) (swaps ? j : i) << Integer.SIZE ^ (swaps ? i : j))
        .nextDouble();
  }
}
