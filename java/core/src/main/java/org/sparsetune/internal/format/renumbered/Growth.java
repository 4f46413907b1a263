package org.sparsetune.internal.format.renumbered;

import java.util.BitSet;
import org.sparsetune.internal.format.survey.Feature;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.Partition;

/**
 * How many rows a short breadth-first search finds for each that it visits. That is under 3 in a
 * mesh, however it is numbered, and near the row length in a graph that no numbering makes local.
 */
enum Growth implements Feature {
  GROWTH;

  private static final int VISITS = 256;

  /** A search that finds this many rows for each visit need not go on. */
  private static final int MAX_GROWTH = 8;

  @Override
  public double measure(Sample sample) {
    Csr matrix = sample.matrix();
    if (matrix.rows() != matrix.cols() || matrix.nonzeros() == 0) {
      return MAX_GROWTH;
    }
    CsrView a = matrix.view();
    int blockSize = blockSizeOf(sample);
    BitSet isFound = new BitSet(matrix.rows());
    int[] queue = new int[MAX_GROWTH * VISITS];
    long position = (long) (Sample.OFFSET * matrix.nonzeros());
    queue[0] = Partition.firstReaching(position + 1, 0, matrix.rows(), matrix::rowStart) - 1;
    isFound.set(queue[0] / blockSize);
    int found = 1;
    for (int next = 0; next < Math.min(found, VISITS); next++) {
      long end = a.rowStart(queue[next] + 1);
      for (long k = a.rowStart(queue[next]); k < end && found < queue.length; k++) {
        if (!isFound.get(a.column(k) / blockSize)) {
          isFound.set(a.column(k) / blockSize);
          queue[found++] = a.column(k);
        }
      }
    }
    // A search that dies out says nothing of the rest, as in a directed graph.
    return found < VISITS ? MAX_GROWTH : (double) found / VISITS;
  }

  /** A node of several unknowns counts once, or the search would be too short to show much. */
  private static int blockSizeOf(Sample sample) {
    return Math.clamp(Math.round(1 / sample.get(MatrixFeature.CLUSTERING)), 1, 4);
  }
}
