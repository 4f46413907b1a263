package org.sparsetune.internal.format.survey;

import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.Strategy;
import org.sparsetune.internal.format.tile.TaskCuts;
import org.sparsetune.internal.matrix.Csr;

/** How many of a symmetric matrix's pairs would couple two tasks, and so be stored twice. */
final class Crossing {
  private Crossing() {}

  /** A sample is too small to meet the cuts, so each entry counts by its chance of spanning one. */
  static double share(Sample sample) {
    if (sample.get(MatrixFeature.SYMMETRIC) + sample.get(MatrixFeature.NEARLY_SYMMETRIC) == 0) {
      return 0;
    }
    Csr matrix = sample.matrix();
    int cuts =
        TaskCuts.taskCount(matrix.nonzeros(), Strategy.MIRRORED_TASK_ENTRIES, sample.threads()) - 1;
    double crossing = 0;
    for (Entries stretch : sample.stretches()) {
      for (int r = 0; r < stretch.rows; r++) {
        for (int k = stretch.start[r]; k < stretch.start[r + 1]; k++) {
          double distance = Math.abs(stretch.column[k] - stretch.row[r]);
          crossing += Math.min(1, cuts * distance / (matrix.rows() - distance));
        }
      }
    }
    return crossing / Math.max(1, sample.entries());
  }
}
