package org.sparsetune.internal.direct.front;

import org.sparsetune.internal.direct.kernel.Region;
import org.sparsetune.internal.direct.kernel.Trapezoid;
import org.sparsetune.internal.runtime.TaskTree.Member;

/** Cuts a region of a front into tiles , which threads share. */
final class Tiling {
  static final int ROWS = 192;
  private static final int COLUMNS = 384;

  /** The width for a region that would otherwise leave threads idle. No sum depends on it. */
  private static final int FEW_COLUMNS = 48;

  /** Works on one tile. */
  @FunctionalInterface
  interface TileJob {
    void run(Region tile, int member);
  }

  private Tiling() {}

  static void forEach(Member member, int threads, Region region, TileJob job) {
    int left = Trapezoid.stripStart(region.columnFrom());
    int down = Math.ceilDiv(region.rowTo() - region.rowFrom(), ROWS);
    int width = region.columnTo() - left;
    int columns =
        down > 1 && threads > 2 && (long) down * Math.ceilDiv(width, COLUMNS) < 4L * threads
            ? FEW_COLUMNS
            : COLUMNS;
    int across = Math.ceilDiv(width, columns);
    if (down == 1 && across == 1) {
      job.run(region, member.number());
      return;
    }
    member.forEach(
        down * across,
        (tile, number) -> {
          // The tiles at the top are the smallest, and so come last.
          int top = region.rowFrom() + (down - 1 - tile / across) * ROWS;
          int bottom = Math.min(top + ROWS, region.rowTo());
          int first = left + tile % across * columns;
          int end = Math.min(Math.min(first + columns, region.columnTo()), bottom);
          if (first < end) {
            job.run(new Region(top, bottom, Math.max(first, region.columnFrom()), end), number);
          }
        });
  }
}
