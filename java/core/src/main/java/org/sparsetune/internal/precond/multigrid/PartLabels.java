package org.sparsetune.internal.precond.multigrid;

import java.util.HashMap;
import java.util.Map;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowCells;

/**
 * Says which floating part each row of each level belongs to, counted from 1, or 0 for none. A part
 * shows on the level where it is one unknown, or in the dense factors. Its label then goes up.
 */
final class PartLabels {
  int count;

  /** By level. One that has no floating part has no labels. */
  private final Map<Integer, int[]> labels = new HashMap<>();

  int[] of(int level, int rows) {
    return labels.computeIfAbsent(level, _ -> new int[rows]);
  }

  void addRow(int level, int rows, int row) {
    of(level, rows)[row] = ++count;
  }

  /** Takes a part's constant, scaled by the root of the level's diagonal. */
  void addConstant(int level, double[] vector, double[] diagonal) {
    double largest = 0;
    for (int i = 0; i < vector.length; i++) {
      largest = Math.max(largest, vector[i] * vector[i] / Math.abs(diagonal[i]));
    }
    count++;
    for (int i = 0; i < vector.length; i++) {
      if (vector[i] * vector[i] / Math.abs(diagonal[i]) > largest / 4) {
        of(level, vector.length)[i] = count;
      }
    }
  }

  /** Puts each node of a level into the part of its main aggregate. */
  void ascend(int level, CompressedRows weights, int threads) {
    int[] coarse = labels.get(level + 1);
    if (coarse != null) {
      int[] fine = of(level, weights.rows());
      RowCells rows = new RowCells(weights);
      Partition.of(weights, threads)
          .each(
              node ->
                  fine[node] =
                      rows.rowLength(node) > 0
                          ? coarse[rows.column(rows.rowStart(node))]
                          : fine[node]);
    }
  }
}
