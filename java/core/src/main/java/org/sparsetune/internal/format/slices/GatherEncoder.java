package org.sparsetune.internal.format.slices;

import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.RowPieces;
import org.sparsetune.internal.format.tile.Span;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Tile;

/** Stores rows in gathered slices, cut into tiles of columns where that keeps x in a cache. */
final class GatherEncoder {
  private final TaskBuilder task;
  private final ColumnTiling tiling;
  private final GatheredSlices slices;
  private final RowPieces part = new RowPieces();

  /** For each piece, the first entry that no tile has taken yet. */
  private int[] next = {};

  // Each tile has a chain of the pieces whose next entry lies in it, each plus 1.
  private int[] link = {};
  private long[] isWaiting = {};

  GatherEncoder(TaskBuilder task) {
    this.task = task;
    tiling = new ColumnTiling(task.target().caches());
    slices = new GatheredSlices(task);
  }

  /** Emits tiles that set the row of each piece, or with {@link Tile#ADD} add to it. */
  void encode(Entries rows, RowPieces pieces, Span span, int flags) {
    if (pieces.count == 0) {
      return;
    }
    boolean mayCut = task.columnsAscend() && !task.target().ordered();
    int shift = mayCut ? tiling.shift(rows.column, pieces, span) : ColumnTiling.WHOLE;
    if (shift == ColumnTiling.WHOLE) {
      slices.encode(
          rows, pieces, span, flags, task.target().residence() == Target.Residence.MEMORY);
    } else {
      encodeTiles(rows, pieces, span, shift, flags);
    }
  }

  /** The columns ascend, so each tile takes a stretch from the front of what is left of a piece. */
  private void encodeTiles(Entries rows, RowPieces pieces, Span span, int shift, int flags) {
    if (next.length < pieces.count) {
      next = new int[pieces.row.length];
      link = new int[next.length];
      isWaiting = new long[Math.ceilDiv(next.length, Long.SIZE)];
    }
    System.arraycopy(pieces.start, 0, next, 0, pieces.count);
    int[] head = new int[((span.length() - 1) >> shift) + 1];
    for (int p = 0; p < pieces.count; p++) {
      // All pieces visit the first tile, which sets their rows.
      link[p] = head[0];
      head[0] = p + 1;
    }
    for (int tile = 0; tile < head.length; tile++) {
      boolean sets = tile == 0 && (flags & Tile.ADD) == 0;
      cutTile(rows.column, pieces, head, tile, span.first(), shift, sets);
      if (part.count > 0) {
        slices.encode(
            rows, part, Span.ofAscending(rows.column, part), sets ? flags : flags | Tile.ADD, true);
      }
    }
  }

  /** Lists what a tile takes of the pieces in its chain, and passes each on to a later tile. */
  private void cutTile(
      int[] column,
      RowPieces pieces,
      int[] head,
      int tile,
      int origin,
      int shift,
      boolean withEmpty) {
    for (int p = head[tile] - 1; p >= 0; p = link[p] - 1) {
      isWaiting[p >> 6] |= 1L << p; // the set gives them back in the order of their rows
    }
    part.clear(pieces.count);
    int limit = (int) Math.min(Integer.MAX_VALUE, origin + ((tile + 1L) << shift));
    for (int word = 0; word < Math.ceilDiv(pieces.count, Long.SIZE); word++) {
      for (long bits = isWaiting[word]; bits != 0; bits &= bits - 1) {
        int p = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
        int end = firstReaching(limit, column, next[p], pieces.end[p]);
        if (withEmpty || end > next[p]) {
          part.add(pieces.row[p], next[p], end);
        }
        next[p] = end;
        if (end < pieces.end[p]) {
          int later = (column[end] - origin) >> shift;
          link[p] = head[later];
          head[later] = p + 1;
        }
      }
      isWaiting[word] = 0;
    }
  }

  private static int firstReaching(int limit, int[] column, int from, int to) {
    int k = from;
    while (k < to && column[k] < limit) {
      k++;
    }
    return k;
  }
}
