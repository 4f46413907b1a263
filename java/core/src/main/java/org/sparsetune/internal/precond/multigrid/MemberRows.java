package org.sparsetune.internal.precond.multigrid;

import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.matrix.RowPanel;

/** One thread's reader of the matrix rows that belong to an aggregate, a panel at a time. */
final class MemberRows {
  final RowPanel panel = new RowPanel();

  private final RowCells matrix;
  private final Weights weights;
  private final int blockSize;

  // The aggregate's rows, and the slot of each.
  private int[] rows = {};
  private int[] slots = {};
  private int count;
  private int done;

  MemberRows(CompressedRows matrix, Weights weights, int blockSize) {
    this.matrix = new RowCells(matrix);
    this.weights = weights;
    this.blockSize = blockSize;
  }

  void begin(int aggregate) {
    int first = weights.members.start[aggregate];
    int members = weights.members.start[aggregate + 1] - first;
    count = members * blockSize;
    done = 0;
    if (rows.length < count) {
      rows = new int[count + count / 2];
      slots = new int[rows.length];
    }
    for (int i = 0, member = first, unknown = 0; i < count; i++) {
      slots[i] = weights.members.slots[member];
      rows[i] = weights.node(slots[i]) * blockSize + unknown;
      if (++unknown == blockSize) {
        unknown = 0;
        member++;
      }
    }
  }

  /** Fills the panel with the next rows, or returns false if there are none. */
  boolean next() {
    boolean hasMore = done < count;
    done = panel.gather(matrix, rows, done, count);
    return hasMore;
  }

  /** Returns the slot by which the panel's i-th row belongs to the aggregate. */
  int slot(int i) {
    return slots[panel.first + i];
  }

  /** Returns which of its node's unknowns that row is. */
  int unknown(int i) {
    return (panel.first + i) % blockSize;
  }
}
