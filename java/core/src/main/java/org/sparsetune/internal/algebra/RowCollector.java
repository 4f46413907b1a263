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
    /** Adds some rows to an empty panel: at least its first row, and none from {@code end} on. */
    void fill(RowPanel rows, int end);
  }

  private record Worker(Maker maker, RowPanel panel, KeptRows.Writer writer) {}

  private RowCollector() {}

  public static CompressedRows collect(Partition ranges, int cols, Supplier<Maker> makers) {
    try (TwoPassBuilder builder = new TwoPassBuilder(ranges.first(ranges.count()), cols);
        KeptRows kept = new KeptRows(ranges.count())) {
      ranges.run(
          () -> new Worker(makers.get(), new RowPanel(), kept.newWriter(0)),
          (from, to, range, worker) -> {
            RowPanel panel = worker.panel;
            for (int row = from; row < to; row += panel.rows) {
              panel.clear(row);
              worker.maker.fill(panel, to);
              builder.setLengths(panel);
              Stretch room = worker.writer.room(panel.entries());
              panel.write(new CsrView(MemorySegment.NULL, room.columns(), room.values()), 0);
              worker.writer.keep(range, panel.entries());
            }
          });
      CsrView target = builder.allocate(true, ranges.members());
      ranges.run((from, _, range) -> kept.move(range, Stretch.of(target), target.rowStart(from)));
      return builder.finishUnsorted();
    }
  }
}
