package org.sparsetune.internal.precond.multigrid;

import org.sparsetune.internal.algebra.Accumulator;
import org.sparsetune.internal.algebra.RowCollector;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.runtime.Visitor;

/**
 * The scalar matrix by which nodes of several unknowns are coarsened. Its entries are the traces of
 * the blocks, which for a solid are a multiple of the mesh's Laplacian. Angles are left out: their
 * entries have other units and the other sign, and can cancel the rest. For single unknowns it is
 * the matrix, scaled on both sides by the first mode.
 */
final class NodeGraph implements RowCollector.Maker {
  private static final int NODES_AT_ONCE = 64;

  private final CompressedRows matrix;
  private final RowPanel rows = new RowPanel();
  private final NearNullVectors modes;

  private final Accumulator traces = new Accumulator();

  private NodeGraph(CompressedRows matrix, NearNullVectors modes) {
    this.matrix = matrix;
    this.modes = modes;
  }

  static CompressedRows of(CompressedRows matrix, NearNullVectors modes, int threads) {
    int nodes = matrix.rows() / modes.blockSize();
    Partition ranges =
        new Partition(nodes, node -> matrix.rowStart(node * modes.blockSize()), threads);
    return RowCollector.collect(ranges, nodes, () -> new NodeGraph(matrix, modes));
  }

  @Override
  public void fill(RowPanel made, int end) {
    int blockSize = modes.blockSize();
    int count = Math.min(NODES_AT_ONCE, end - made.first);
    rows.readAll(matrix, made.first * blockSize, (made.first + count) * blockSize);
    Visitor.each(0, count, i -> addNode(i * blockSize, made));
  }

  private void addNode(int i, RowPanel made) {
    traces.begin(rows.start[i + modes.blockSize()] - rows.start[i]);
    for (int unknown = 0; unknown < modes.blockSize() - modes.angles(); unknown++) {
      addRow(i + unknown, made.first + made.rows, unknown);
    }
    traces.moveTo(made);
  }

  private void addRow(int i, int node, int unknown) {
    int blockSize = modes.blockSize();
    for (int k = rows.start[i]; k < rows.start[i + 1]; k++) {
      int other = rows.columns[k] / blockSize;
      if (rows.columns[k] == other * blockSize + unknown) {
        double value = rows.values[k];
        traces.add(other, blockSize > 1 ? value : first(node) * value * first(other));
      }
    }
  }

  private double first(int row) {
    return modes.entries()[row * modes.count()];
  }
}
