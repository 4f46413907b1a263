package org.sparsetune.internal.direct.replay;

import static java.util.Objects.requireNonNull;

import org.sparsetune.internal.direct.matching.Matching;
import org.sparsetune.internal.matrix.SparseRows;
import org.sparsetune.internal.order.EliminationTree;
import org.sparsetune.internal.order.EntryLines;
import org.sparsetune.internal.order.FillOrder;
import org.sparsetune.internal.order.Groups;
import org.sparsetune.internal.order.Ints;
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

  /** About how many entries and multiplications both factors will have. */
  final long entries;

  final double multiplications;

  BlockForm(SparseRows a, Matching matching) {
    int n = a.rows();
    StrongComponents components = new StrongComponents(a, matching.rowOf());
    Groups blocks = new Groups(components.blockOf, components.count);
    blockStart = blocks.start;
    LargeBlocks large = new LargeBlocks(a, matching.rowOf(), blocks);
    EliminationTree tree = FillOrder.minimumDegree(large.graph);
    entries = 2 * tree.entries() + a.start()[n] - large.entries;
    // The order is for A + Aᵀ, which fills more than A where the entries have no mirror images.
    double symmetry = (large.entries + 1.0) / (large.graph.start[large.graph.size()] + 1.0);
    multiplications =
        (tree.flops() - 2.0 * tree.entries() + large.graph.size()) * symmetry * symmetry;
    int[] ordered = blocks.members;
    int[] next = blocks.start.clone();
    for (int node : tree.permutation().oldIndices()) {
      ordered[next[components.blockOf[large.rows[node]]]++] = large.rows[node];
    }
    rows = Permutation.ofOldIndices(ordered);
    columns = Permutation.ofOldIndices(Ints.gathered(matching.columnOf(), rows.oldIndices()));
    EntryLines byColumns =
        new EntryLines(a.start(), Ints.gathered(columns.newIndices(), a.column()), null)
            .transposed(true, 1);
    start = byColumns.start();
    row = Ints.gathered(rows.newIndices(), byColumns.crossing());
    source = requireNonNull(byColumns.source());
    entriesBelowBlocks = a.start()[n] - large.entries - (n - large.graph.size());
  }

  int size() {
    return rows.size();
  }
}
