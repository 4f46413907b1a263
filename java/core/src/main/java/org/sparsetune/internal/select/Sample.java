package org.sparsetune.internal.select;

import java.util.ArrayList;
import java.util.List;
import org.sparsetune.internal.encode.Entries;
import org.sparsetune.internal.matrix.CsrStorage;

/** Stretches of consecutive rows from all over a matrix: the same ones on every run. */
final class Sample {
  /** Every block side and the slice height divide it. */
  private static final int ALIGNMENT = 24;

  private static final int MOST_STRETCHES = 24;
  private static final int STRETCH_ENTRIES = 2048;

  /** The sample takes about one entry in this many. */
  private static final int THINNING = 16;

  final CsrStorage matrix;

  /** Rows are numbered as in the matrix. A very long row is cut short. */
  final List<Entries> stretches = new ArrayList<>();

  final int entries;

  Sample(CsrStorage matrix) {
    this.matrix = matrix;
    long nonzeros = matrix.nonzeros();
    int count = Math.clamp(nonzeros / THINNING / (STRETCH_ENTRIES / 8), 1, MOST_STRETCHES);
    long size = Math.clamp(nonzeros / THINNING / count, 1, STRETCH_ENTRIES);
    int total = 0;
    for (int i = 0, end = 0; i < count && nonzeros > 0; i++) {
      long position = (long) ((i + 0.381) / count * nonzeros);
      int row = CsrStorage.firstRowReaching(position + 1, 0, matrix.rows(), matrix::rowStart) - 1;
      int first = row / ALIGNMENT * ALIGNMENT;
      if (first >= end) {
        Entries stretch = read(first, size);
        stretches.add(stretch);
        total += stretch.size;
        end = first + stretch.rows;
      }
    }
    entries = total;
  }

  private Entries read(int first, long size) {
    Entries stretch = new Entries();
    int last = (int) Math.min(matrix.rows(), first + size * ALIGNMENT);
    for (int row = first; row < last; row++) {
      if (stretch.size >= size && (row - first) % (ALIGNMENT / 2) == 0) {
        break;
      }
      stretch.read(
          matrix, matrix.rowStart(row), Math.min(matrix.rowLength(row), STRETCH_ENTRIES / 2));
      stretch.endRow(row);
    }
    return stretch;
  }

  double share(long count) {
    return entries == 0 ? 0 : (double) count / entries;
  }
}
