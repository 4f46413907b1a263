package org.sparsetune.internal.algebra;

import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.matrix.TwoPassBuilder;

/** Makes a matrix from rows whose lengths are known only once they are computed. */
public final class RowCollector {
  /** One thread's maker of rows. */
  public interface Maker {
    /** Adds a node's rows to a panel. */
    void append(int node, RowPanel rows);
  }

  private record Worker(Maker maker, RowPanel panel, KeptRows.Writer writer) {}

  private RowCollector() {}

  /** Returns the matrix of some nodes, each of which has {@code blockSize} rows. */
  public static CompressedRows collect(
      Partition nodes, int cols, int blockSize, Supplier<Maker> makers) {
    try (TwoPassBuilder builder = new TwoPassBuilder(nodes.first(nodes.count()) * blockSize, cols);
        KeptRows kept = new KeptRows(nodes.count())) {
      nodes.run(
          () -> new Worker(makers.get(), new RowPanel(), kept.newWriter(0)),
          (from, to, range, worker) -> {
            RowPanel panel = worker.panel;
            for (int node = from; node < to; ) {
              panel.clear(node * blockSize);
              while (node < to && !panel.isFull()) {
                worker.maker.append(node++, panel);
              }
              builder.setLengths(panel);
              Stretch room = worker.writer.room(panel.entries());
              panel.write(new CsrView(MemorySegment.NULL, room.columns(), room.values()), 0);
              worker.writer.keep(range, panel.entries());
            }
          });
      CsrView target = builder.allocate(true, nodes.members());
      nodes.run(
          (from, _, range) ->
              kept.move(range, Stretch.of(target), target.rowStart(from * blockSize)));
      return builder.finishUnsorted();
    }
  }
}
