package org.sparsetune.internal.format.mirrored;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.sparsetune.internal.format.survey.Feature;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.Entries;

/** Finds the lower diagonals that most rows have. The feature is their share, with their twins. */
enum FullDiagonals implements Feature {
  FULL_DIAGONALS;

  private static final int MAX_DIAGONALS = 64;
  private static final int ROWS_PER_STRETCH = 8;
  private static final double MIN_SHARE_OF_ROWS = 0.6;

  /** The diagonals' distances from the main one, descending. */
  record Found(List<Integer> distances, double share) {}

  @Override
  public double measure(Sample sample) {
    return find(sample).share();
  }

  static Found find(Sample sample) {
    int[] distances = new int[64];
    int count = 0;
    int rows = 0;
    int entries = 0;
    for (Entries stretch : sample.stretches()) {
      // The stride is odd, since the sides of grids are often powers of two.
      for (int r = 0; r < stretch.rows; r += (stretch.rows / ROWS_PER_STRETCH) | 1) {
        rows++;
        entries += stretch.length(r);
        distances = distances.length < entries ? Arrays.copyOf(distances, 2 * entries) : distances;
        for (int k = stretch.start[r]; k < stretch.start[r + 1]; k++) {
          if (stretch.column[k] < stretch.row[r]) {
            distances[count++] = stretch.row[r] - stretch.column[k];
          }
        }
      }
    }
    Arrays.sort(distances, 0, count);
    List<Integer> full = new ArrayList<>();
    long covered = 0;
    for (int end = count, start; end > 0 && full.size() < MAX_DIAGONALS; end = start) {
      start = end - 1;
      while (start > 0 && distances[start - 1] == distances[start]) {
        start--;
      }
      if (end - start >= MIN_SHARE_OF_ROWS * rows) {
        full.add(distances[start]);
        covered += 2L * (end - start);
      }
    }
    return new Found(List.copyOf(full), (double) covered / Math.max(1, entries));
  }
}
