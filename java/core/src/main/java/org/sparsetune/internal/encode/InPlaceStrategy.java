package org.sparsetune.internal.encode;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import org.sparsetune.internal.format.IndexCode;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Tile;
import org.sparsetune.internal.matrix.CsrStorage;

/** Plain CSR on the matrix's own arrays, which the plan must then keep. Nothing is encoded. */
public record InPlaceStrategy() implements Strategy {
  @Override
  public String label() {
    return "CSR in place";
  }

  @Override
  public Layout needs() {
    return Layout.IN_PLACE;
  }

  @Override
  public boolean isPlainCsr() {
    return true;
  }

  @Override
  public Function<Workspace, RangeEncoder> prepare(
      CsrStorage matrix, Target target, WorkBuffer work) {
    return workspace -> (from, to) -> emit(matrix, from, to, workspace);
  }

  private static void emit(CsrStorage matrix, int from, int to, Workspace workspace) {
    for (int first = from, end; first < to; first = end) {
      end = matrix.contiguousEnd(first, to);
      if (end > first) {
        int[] pointers = MemorySegment.ofArray(matrix.addresses(first)).toArray(JAVA_INT);
        int flags = workspace.target().ordered() ? 0 : Tile.UNROLL;
        int entries = (int) (matrix.rowStart(end) - matrix.rowStart(first));
        workspace.emit(
            new Tile(
                Layout.IN_PLACE,
                IndexCode.I32,
                flags,
                end - first,
                first - from,
                0,
                0,
                0,
                0,
                pointers,
                new double[0],
                entries));
      } else {
        // A row that runs over the end of a page is copied. One that is split always does so.
        Entries row = new Entries();
        end = first + 1;
        if (workspace.hasSplitRow(first, end)) {
          row.endRow(first - from);
        } else {
          row.readRows(matrix, first, end, from);
        }
        workspace.emit(CsrStrategy.PLAIN.tile(row, 0, 1));
      }
    }
  }
}
