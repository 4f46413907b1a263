package org.sparsetune.layout;

import java.util.stream.IntStream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;
import org.sparsetune.layout.internal.model.Tally;
import org.sparsetune.layout.internal.model.TimeModel;
import org.sparsetune.layout.internal.model.TrafficModel;

/**
 * A model of a tiled chip. Each tile has a thread, a bank, and a private cache that drops its least
 * recently used line. A line travels from its bank along the row, and then along the column.
 */
public record Mesh(Banks banks, int columns, int cacheBytes) {
  public static final int LINE_BYTES = 64;

  /** What each bank holds. Beyond that, lines come from memory. */
  public static final int BANK_BYTES = TimeModel.BANK_BYTES;

  private static final int PAGE_BYTES = 4096;

  /** Where the entries of a sparse multiply's x lie. */
  public enum Placement {
    /** In the banks in turn. */
    INTERLEAVED,
    /**
     * Each 4 KiB page with the thread whose equal share of x it starts in, as a parallel first
     * write leaves it.
     */
    FIRST_TOUCH
  }

  public Mesh {
    if (columns < 1
        || banks.count() % columns != 0
        || cacheBytes < LINE_BYTES
        || banks.interleaveBytes() < LINE_BYTES) {
      throw new IllegalArgumentException(
          "a mesh needs columns that divide its "
              + banks.count()
              + " banks, and a cache and an interleave of at least "
              + LINE_BYTES
              + " bytes");
    }
  }

  /** Returns the squarest mesh, with private caches of 32 KiB. */
  public static Mesh of(Banks banks) {
    int rows = (int) Math.sqrt(banks.count());
    while (banks.count() % rows != 0) {
      rows--;
    }
    return new Mesh(banks, banks.count() / rows, 32 << 10);
  }

  public int rows() {
    return banks.count() / columns;
  }

  /**
   * Counts one outer iteration of a program, from empty caches: each sequential loop around
   * parallel ones runs its middle iteration. The counts come from the loops' bounds, so their cost
   * does not grow with the number of accesses.
   */
  public Traffic simulate(DataLayout layout) {
    checkBanks(layout);
    return TrafficModel.count(layout.placement, this);
  }

  /**
   * Predicts the cycles of a whole program, with the latency of hops and the waits at banks and
   * links.
   */
  public double cycles(DataLayout layout) {
    checkBanks(layout);
    return TimeModel.cycles(layout.placement, this);
  }

  private void checkBanks(DataLayout layout) {
    if (!layout.placement.banks.equals(banks)) {
      throw new IllegalArgumentException(
          "the layout is for " + layout.placement.banks + ", but the mesh has " + banks);
    }
  }

  /**
   * Counts the reads of x in one multiply, with the rows shared by their work as a plan shares
   * them.
   */
  public Traffic simulate(Plan plan, Placement placement) {
    try (CsrMatrix matrix = plan.matrix()) {
      return simulate(matrix, placement);
    }
  }

  private Traffic simulate(CsrMatrix matrix, Placement placement) {
    long perPage = PAGE_BYTES / Double.BYTES;
    long perLine = LINE_BYTES / Double.BYTES;
    Tally tally =
        new Tally(
            this,
            line ->
                placement == Placement.INTERLEAVED
                    ? banks.of(line * perLine)
                    : (int) (line * perLine / perPage * perPage * banks.count() / matrix.cols()));
    int[] columnsRead =
        new int[IntStream.range(0, matrix.rows()).map(matrix::rowLength).max().orElse(0)];
    double[] values = new double[columnsRead.length];
    long allWork = matrix.nonzeros() + 2L * matrix.rows();
    long work = 0;
    for (int thread = 0, row = 0; thread < banks.count(); thread++) {
      tally.startThread(thread);
      for (; work < allWork * (thread + 1) / banks.count(); row++) {
        int length = matrix.copyRow(row, columnsRead, values, 0);
        for (int k = 0; k < length; k++) {
          tally.access(columnsRead[k], false);
        }
        work += length + 2;
      }
    }
    return tally.traffic();
  }
}
