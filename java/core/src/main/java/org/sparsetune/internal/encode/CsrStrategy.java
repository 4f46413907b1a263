package org.sparsetune.internal.encode;

import java.util.Arrays;
import java.util.function.Function;
import org.sparsetune.internal.format.IndexCode;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Tile;
import org.sparsetune.internal.matrix.CsrStorage;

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
    return Layout.CSR;
  }

  @Override
  public boolean isPlainCsr() {
    return true;
  }

  @Override
  public Function<Workspace, RangeEncoder> prepare(
      CsrStorage matrix, Target target, WorkBuffer work) {
    int size = target.taskEntries();
    return workspace ->
        (from, to) ->
            workspace.forEachPanel(from, to, size, size, p -> workspace.emit(tile(p, 0, p.rows)));
  }

  /** Encodes consecutive rows. The index is the columns and then the row pointers. */
  Tile tile(Entries panel, int from, int to) {
    int rows = to - from;
    int first = panel.start[from];
    int entries = panel.start[to] - first;
    int[] index = new int[rows + 1 + entries];
    for (int r = 0; r <= rows; r++) {
      index[entries + r] = panel.start[from + r] - first;
    }
    if (!zeroColumns) {
      System.arraycopy(panel.column, first, index, 0, entries);
    }
    int flags = (prefetch > 0 ? Tile.PREFETCH : 0) | (unroll ? Tile.UNROLL : 0);
    double[] values = Arrays.copyOfRange(panel.value, first, first + entries);
    return new Tile(
        Layout.CSR,
        indexCode,
        flags,
        rows,
        panel.row[from],
        0,
        0,
        prefetch,
        0,
        index,
        values,
        entries);
  }
}
