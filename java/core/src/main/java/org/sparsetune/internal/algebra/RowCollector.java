package org.sparsetune.internal.algebra;

import java.util.Arrays;
import java.util.function.Supplier;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.EntryList;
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

  private RowCollector() {}

  /** Returns the matrix of some nodes, each of which has {@code blockSize} rows. */
  public static CompressedRows collect(
      Partition nodes, int rows, int blockSize, Supplier<Maker> makers) {
    EntryList[] kept = new EntryList[nodes.count()];
    Arrays.setAll(kept, _ -> new EntryList());
    try (TwoPassBuilder builder = new TwoPassBuilder(rows, rows)) {
      nodes.run(
          makers,
          (from, to, range, maker) -> {
            RowPanel panel = new RowPanel();
            for (int node = from; node < to; ) {
              panel.clear(node * blockSize);
              while (node < to && !panel.isFull()) {
                maker.append(node++, panel);
              }
              kept[range].addRows(panel, (double) (node - from) / (to - from), builder);
            }
          });
      CsrView target = builder.allocate(true, nodes.members());
      nodes.run((from, _, range) -> kept[range].moveTo(target, target.rowStart(from * blockSize)));
      return builder.finishUnsorted();
    } finally {
      Arrays.stream(kept).forEach(EntryList::close);
    }
  }
}
