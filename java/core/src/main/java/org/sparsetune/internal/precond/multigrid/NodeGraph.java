package org.sparsetune.internal.precond.multigrid;

import org.sparsetune.internal.algebra.RowCollector;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.matrix.RowPanel;

/**
 * The scalar matrix by which nodes of several unknowns are coarsened. Its entries are the traces of
 * the blocks, which for a solid are a multiple of the mesh's Laplacian. Angles are left out: their
 * entries have other units and the other sign, and can cancel the rest. For single unknowns it is
 * the matrix, scaled on both sides by the first mode.
 */
final class NodeGraph implements RowCollector.Maker {
  private final RowCells a;
  private final NearNullVectors modes;
  private final int nodes;
  private final RowSums traces = new RowSums();

  private NodeGraph(CompressedRows matrix, NearNullVectors modes) {
    a = new RowCells(matrix);
    this.modes = modes;
    nodes = matrix.rows() / modes.blockSize();
  }

  static CompressedRows of(CompressedRows matrix, NearNullVectors modes, int threads) {
    int nodes = matrix.rows() / modes.blockSize();
    Partition ranges =
        new Partition(nodes, node -> matrix.rowStart(node * modes.blockSize()), threads);
    return RowCollector.collect(ranges, nodes, 1, () -> new NodeGraph(matrix, modes));
  }

  @Override
  public void append(int node, RowPanel panel) {
    int blockSize = modes.blockSize();
    traces.begin(a.rowStart((node + 1) * blockSize) - a.rowStart(node * blockSize));
    for (int unknown = 0; unknown < blockSize - modes.angles(); unknown++) {
      int row = node * blockSize + unknown;
      for (long k = a.rowStart(row), end = a.rowEnd(row); k < end; k++) {
        int other = a.column(k) / blockSize;
        if (a.column(k) == other * blockSize + unknown) {
          traces.add(other, blockSize > 1 ? a.value(k) : first(node) * a.value(k) * first(other));
        }
      }
    }
    traces.moveTo(panel);
  }

  private double first(int row) {
    return modes.entries()[row * modes.count()];
  }
}
