package org.sparsetune.internal.algebra;

import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.matrix.TwoPassBuilder;

/** A numbering of a square matrix's rows in which their columns lie near the diagonal. */
public final class RowOrder {
  /** The numbering that the matrix came in. */
  public static final RowOrder GIVEN = new RowOrder(new int[0]);

  /** The matrix's own row at each index, or empty. */
  private final int[] rows;

  private RowOrder(int[] rows) {
    this.rows = rows;
  }

  /**
   * Returns a breadth-first order if one would pay, in which each node's unknowns stay together.
   */
  public static RowOrder of(Csr matrix, int side) {
    return BreadthFirst.isWorthwhile(matrix)
        ? new RowOrder(BreadthFirst.order(matrix, side))
        : GIVEN;
  }

  /** Follows a good order, but moves each node's unknowns to where its first one is. */
  public static RowOrder following(int[] order, int side) {
    int[] rows = side == 1 ? order : new int[order.length];
    for (int i = 0, size = 0; side > 1 && i < order.length; i++) {
      for (int unknown = 0; order[i] % side == 0 && unknown < side; unknown++) {
        rows[size++] = order[i] + unknown;
      }
    }
    return new RowOrder(rows);
  }

  /** Returns the matrix's own row at an index. */
  public int row(int index) {
    return rows.length == 0 ? index : rows[index];
  }

  /**
   * Returns the renumbered matrix, for the caller to close. Each row keeps the order of its
   * entries, so it serves only readers that do not rely on ascending columns.
   */
  public Csr applyTo(Csr matrix, int threads) {
    if (rows.length == 0) {
      return matrix.share();
    }
    int[] place = BreadthFirst.inverse(rows);
    CsrCells a = new CsrCells(matrix);
    try (TwoPassBuilder builder = new TwoPassBuilder(rows.length, rows.length)) {
      RowRanges.of(matrix, threads)
          .run(
              (from, to, _) -> {
                for (int row = from; row < to; row++) {
                  builder.setLength(place[row], a.rowLength(row));
                }
              });
      CsrView target = builder.allocate(a.hasValues);
      new RowRanges(rows.length, target::rowStart, threads)
          .run(
              RowPanel::new,
              (from, to, _, panel) -> {
                while (from < to) {
                  from = panel.gather(a, rows, from, to);
                  panel.relabel(place);
                  panel.write(target, target.rowStart(panel.first));
                }
              });
      return builder.finish();
    }
  }
}
