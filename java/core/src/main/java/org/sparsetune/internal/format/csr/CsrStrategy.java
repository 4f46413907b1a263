package org.sparsetune.internal.format.csr;

import java.util.Arrays;
import java.util.function.Function;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.IndexCode;
import org.sparsetune.internal.format.tile.Layout;
import org.sparsetune.internal.format.tile.Strategy;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.format.tile.ValueCode;
import org.sparsetune.internal.format.tile.WorkBuffer;
import org.sparsetune.internal.matrix.Csr;

/**
 * CSR with the published remedies.
 *
 * @param indexCode a panel whose gaps do not fit a delta code takes the next wider code
 * @param prefetch how many entries ahead to prefetch x, or 0
 * @param zeroColumns reads x[0] for every entry: a wrong product, which only the profiler times
 */
public record CsrStrategy(IndexCode indexCode, int prefetch, boolean unroll, boolean zeroColumns)
    implements Strategy {
  /** Plain CSR, which sums each row from left to right on every back end. */
  public static final CsrStrategy PLAIN = new CsrStrategy(IndexCode.I32, 0, false, false);

  public CsrStrategy withIndexCode(IndexCode code) {
    return new CsrStrategy(code, prefetch, unroll, zeroColumns);
  }

  public CsrStrategy withPrefetch(int distance) {
    return new CsrStrategy(indexCode, distance, unroll, zeroColumns);
  }

  public CsrStrategy withUnroll() {
    return new CsrStrategy(indexCode, prefetch, true, zeroColumns);
  }

  public CsrStrategy withZeroColumns() {
    return new CsrStrategy(indexCode, prefetch, unroll, true);
  }

  @Override
  public String label() {
    String indices =
        switch (indexCode) {
          case DELTA8 -> " + 8-bit deltas";
          case DELTA16 -> " + 16-bit deltas";
          case I64 -> " + 64-bit indices";
          case U16, I32 -> "";
        };
    return "CSR"
        + indices
        + (prefetch > 0 ? " + prefetch " + prefetch + " ahead" : "")
        + (unroll ? " + unrolled SIMD" : "");
  }

  @Override
  public Layout needs() {
    return CsrLayout.CSR;
  }

  @Override
  public boolean isPlainCsr() {
    return true;
  }

  @Override
  public Function<TaskBuilder, RangeEncoder> prepare(Csr matrix, Target target, WorkBuffer work) {
    int size = target.taskEntries();
    return task ->
        (from, to) -> task.forEachPanel(from, to, size, p -> task.emit(tile(p, 0, p.rows, 0)));
  }

  /** Encodes consecutive rows of a panel, with some more of a tile's flags. */
  public Tile tile(Entries panel, int from, int to, int moreFlags) {
    IndexCode code = CsrIndex.fitting(indexCode, panel, from, to);
    int[] index = CsrIndex.encode(code, panel, from, to);
    int[] sources = Arrays.copyOfRange(panel.source, panel.start[from], panel.start[to]);
    int pointers = CsrIndex.pointersStart(code, sources.length);
    if (zeroColumns) {
      Arrays.fill(index, 0, pointers, 0);
    }
    int flags = moreFlags | (prefetch > 0 ? Tile.PREFETCH : 0) | (unroll ? Tile.UNROLL : 0);
    return new Tile(
        CsrLayout.CSR,
        code,
        ValueCode.PLAIN,
        flags,
        to - from,
        panel.row[from],
        0,
        0,
        prefetch,
        pointers,
        index,
        index.length,
        sources,
        sources.length,
        sources.length);
  }
}
