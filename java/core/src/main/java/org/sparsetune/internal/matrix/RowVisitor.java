package org.sparsetune.internal.matrix;

import org.sparsetune.internal.runtime.Visitor;

/** One thread's visitor of a matrix's rows. It is told each row's index in its panel. */
public abstract class RowVisitor implements Visitor {
  protected final RowPanel panel = new RowPanel();

  /** Prepares the rows that the panel has just read. */
  protected void begin() {}

  /** Finishes those rows, once each has been visited. */
  protected void end() {}

  /** Returns the first row in a range that is worth reading, or the range's end. */
  protected int skip(int from, int to) {
    return from;
  }

  public final void visitRows(CompressedRows matrix, int from, int to) {
    for (int row = skip(from, to); row < to; row = skip(row, to)) {
      row = panel.read(matrix, row, to);
      begin();
      Visitor.each(0, panel.rows, this);
      end();
    }
  }
}
