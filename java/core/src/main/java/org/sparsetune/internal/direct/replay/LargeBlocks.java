package org.sparsetune.internal.direct.replay;

import java.util.Arrays;
import org.sparsetune.internal.matrix.SparseRows;
import org.sparsetune.internal.order.Graph;
import org.sparsetune.internal.order.Groups;

/** The diagonal blocks of more than one row. Only the entries within them can make fill. */
final class LargeBlocks {
  /** The matrix's row for each node of the graph, ascending. */
  final int[] rows;

  final int entries;
  final Graph graph;

  LargeBlocks(SparseRows a, int[] rowOf, Groups blocks) {
    int n = a.rows();
    int[] nodeOf = new int[n];
    int[] kept = new int[n];
    int count = 0;
    for (int row = 0; row < n; row++) {
      nodeOf[row] = count;
      kept[count] = row;
      count += Math.min(1, blocks.size(blocks.groupOf[row]) - 1);
    }
    rows = Arrays.copyOf(kept, count);
    if (count == n && blocks.count() == 1) {
      entries = a.start()[n];
      graph = Graph.ofSum(a.start(), a.column(), rowOf, 1);
      return;
    }
    int[] start = new int[count + 1];
    int[] column = new int[count == 0 ? 0 : a.start()[n]];
    for (int node = 0; node < count; node++) {
      int next = start[node];
      for (int k = a.start()[rows[node]]; k < a.start()[rows[node] + 1]; k++) {
        int other = rowOf[a.column()[k]];
        column[next] = nodeOf[other];
        next += blocks.groupOf[other] == blocks.groupOf[rows[node]] ? 1 : 0;
      }
      start[node + 1] = next;
    }
    entries = start[count];
    graph = Graph.ofSum(start, column, 1);
  }
}
