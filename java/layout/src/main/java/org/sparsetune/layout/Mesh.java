package org.sparsetune.layout;

import java.util.stream.IntStream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;

/**
 * A model of a tiled chip. Each tile has a thread, a bank, and a private cache that drops its least
 * recently used line. A line travels from its bank along the row, and then along the column.
 */
public record Mesh(Banks banks, int columns, int cacheBytes) {
  public static final int LINE_BYTES = 64;

  /** A simulation of more takes minutes. */
  static final long MOST_ACCESSES = 1L << 30;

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
   * parallel ones runs once.
   *
   * @throws IllegalArgumentException past 2^30 accesses
   */
  public Traffic simulate(DataLayout layout) {
    if (!layout.banks.equals(banks)) {
      throw new IllegalArgumentException(
          "the layout is for " + layout.banks + ", but the mesh has " + banks);
    }
    Walker walker = new Walker(layout);
    Tally tally = new Tally(this, line -> banks.of(line * (LINE_BYTES / Double.BYTES)));
    for (int thread = 0; thread < banks.count(); thread++) {
      tally.startThread(thread);
      walker.walk(thread, tally);
    }
    return tally.traffic();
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
