package org.sparsetune.internal.precond.multigrid;

import org.sparsetune.internal.algebra.RowCollector;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.runtime.Cells;

/**
 * The scalar matrix by which nodes of several unknowns are coarsened. Its entries are the traces of
 * the blocks, which for a solid are a multiple of the mesh's Laplacian. For single unknowns it is
 * the matrix, scaled on both sides by the first mode.
 */
final class NodeGraph implements RowCollector.Maker {
  private final CsrCells a;
  private final NearNullVectors modes;
  private final int nodes;
  private final DenseRow traces = new DenseRow();

  private NodeGraph(Csr matrix, NearNullVectors modes) {
    a = new CsrCells(matrix);
    this.modes = modes;
    nodes = matrix.rows() / modes.blockSize();
  }

  static Csr of(Csr matrix, NearNullVectors modes, int threads) {
    int nodes = matrix.rows() / modes.blockSize();
    Partition ranges =
        new Partition(nodes, node -> matrix.rowStart(node * modes.blockSize()), threads);
    return RowCollector.collect(ranges, nodes, 1, () -> new NodeGraph(matrix, modes));
  }

  @Override
  public void append(int node, RowPanel panel) {
    int blockSize = modes.blockSize();
    traces.begin(nodes, a.rowStart((node + 1) * blockSize) - a.rowStart(node * blockSize));
    for (int unknown = 0; unknown < blockSize; unknown++) {
      int row = node * blockSize + unknown;
      for (long k = a.rowStart(row), end = a.rowEnd(row); k < end; k = Cells.next(k)) {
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
