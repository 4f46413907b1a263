package org.sparsetune.internal.direct.replay;

import java.util.Arrays;
import org.sparsetune.internal.direct.matching.Matching;
import org.sparsetune.internal.matrix.SparseRows;
import org.sparsetune.internal.order.EliminationTree;
import org.sparsetune.internal.order.FillOrder;
import org.sparsetune.internal.order.Graph;
import org.sparsetune.internal.order.Groups;
import org.sparsetune.internal.order.Permutation;

/**
 * A pattern in lower block triangular form, listed by columns. The matched entries are on the
 * diagonal, and each block is ordered by minimum degree.
 */
final class BlockForm {
  /** Where each block starts, and then the size. */
  final int[] blockStart;

  /** From the matrix's own numbers to this form's. */
  final Permutation rows;

  final Permutation columns;

  /** Each column's entries, as their rows in this form and their positions in the matrix. */
  final int[] start;

  final int[] row;
  final int[] source;

  final int entriesBelowBlocks;

  /** Bounds on both factors' entries and multiplications, while the pivots stay on the diagonal. */
  final long entries;

  final double multiplications;

  BlockForm(SparseRows a, Matching matching) {
    int n = a.rows();
    StrongComponents components = new StrongComponents(a, matching.rowOf());
    SparseRows inside = components.count == 1 ? a : withinBlocks(a, matching.rowOf(), components);
    entriesBelowBlocks = a.start()[n] - inside.start()[n];
    EliminationTree tree =
        FillOrder.minimumDegree(Graph.ofSum(inside.start(), inside.column(), matching.rowOf()));
    entries = 2 * tree.entries() - n;
    multiplications = tree.flops() - entries;
    int[] ordered = tree.permutation().oldIndices();
    Groups blocks = new Groups(gathered(components.blockOf, ordered), components.count);
    blockStart = blocks.start;
    rows = Permutation.ofOldIndices(gathered(ordered, blocks.members));
    columns = Permutation.ofOldIndices(gathered(matching.columnOf(), rows.oldIndices()));
    start = new int[n + 1];
    row = new int[a.start()[n]];
    source = new int[row.length];
    listColumns(a);
  }

  int size() {
    return rows.size();
  }

  private static int[] gathered(int[] from, int[] indices) {
    int[] to = new int[indices.length];
    for (int i = 0; i < to.length; i++) {
      to[i] = from[indices[i]];
    }
    return to;
  }

  /** Returns the pattern alone. Entries outside the blocks make no fill. */
  private static SparseRows withinBlocks(SparseRows a, int[] rowOf, StrongComponents components) {
    int[] blockOf = components.blockOf;
    int[] start = new int[a.rows() + 1];
    int[] column = new int[a.start()[a.rows()]];
    int count = 0;
    for (int i = 0; i < a.rows(); i++) {
      for (int k = a.start()[i]; k < a.start()[i + 1]; k++) {
        column[count] = a.column()[k];
        count += blockOf[rowOf[a.column()[k]]] == blockOf[i] ? 1 : 0;
      }
      start[i + 1] = count;
    }
    return new SparseRows(start, column, new double[0]);
  }

  private void listColumns(SparseRows a) {
    int[] column = a.column();
    int[] newColumn = columns.newIndices();
    for (int k = 0; k < row.length; k++) {
      start[newColumn[column[k]] + 1]++;
    }
    for (int j = 0; j < size(); j++) {
      start[j + 1] += start[j];
    }
    int[] next = Arrays.copyOf(start, size());
    for (int i = 0; i < size(); i++) {
      for (int k = a.start()[i], end = a.start()[i + 1]; k < end; k++) {
        int position = next[newColumn[column[k]]]++;
        row[position] = rows.newOf(i);
        source[position] = k;
      }
    }
  }
}
