package org.sparsetune.internal.select;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.sparsetune.internal.encode.Entries;
import org.sparsetune.internal.encode.FullBlocks;
import org.sparsetune.internal.matrix.CsrStorage;

/** What a sample shows of the structure that strategies can use. */
final class Structure {
  private static final int FEW_VALUES = 8;
  private static final int SYMMETRY_PROBES = 8;
  private static final int MOST_DIAGONALS = 64;
  private static final double FULL_DIAGONAL = 0.6;

  private final Sample sample;

  Structure(Sample sample) {
    this.sample = sample;
  }

  boolean hasFewValues() {
    double[] seen = new double[FEW_VALUES];
    int count = 0;
    for (Entries stretch : sample.stretches) {
      for (int k = 0; k < stretch.size; k++) {
        int i = 0;
        while (i < count && seen[i] != stretch.value[k]) {
          i++;
        }
        if (i == FEW_VALUES) {
          return false;
        }
        seen[i] = stretch.value[k];
        count = Math.max(count, i + 1);
      }
    }
    return true;
  }

  /** A hint only: the encoder checks every entry that it mirrors. */
  boolean looksSymmetric() {
    CsrStorage matrix = sample.matrix;
    if (matrix.rows() != matrix.cols()) {
      return false;
    }
    int probes = 0;
    int matches = 0;
    for (Entries stretch : sample.stretches) {
      for (int r = 0; r < Math.min(stretch.rows, SYMMETRY_PROBES); r++) {
        if (stretch.length(r) > 0) {
          int k = stretch.start[r] + r % stretch.length(r);
          long twin = matrix.find(stretch.column[k], stretch.row[r]);
          matches += twin >= 0 && matrix.value(twin) == stretch.value[k] ? 1 : 0;
          probes++;
        }
      }
    }
    return matches >= 0.95 * probes;
  }

  /** Returns the share of entries that lie in full aligned blocks of a side. */
  double blockShare(int side) {
    FullBlocks blocks = new FullBlocks(side);
    long covered = 0;
    for (Entries stretch : sample.stretches) {
      for (int r = 0; r + side <= stretch.rows; r += side) {
        blocks.find(stretch, r);
        covered += (long) blocks.count() * side * side;
      }
    }
    return sample.share(covered);
  }

  /** The lower diagonals that most rows have, and the share of entries on them and their twins. */
  record Diagonals(List<Integer> distances, double share) {}

  Diagonals fullDiagonals() {
    int[] distances = new int[sample.entries];
    int count = 0;
    int rows = 0;
    for (Entries stretch : sample.stretches) {
      rows += stretch.rows;
      for (int r = 0; r < stretch.rows; r++) {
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
    for (int end = count, start; end > 0 && full.size() < MOST_DIAGONALS; end = start) {
      start = end - 1;
      while (start > 0 && distances[start - 1] == distances[start]) {
        start--;
      }
      if (end - start >= FULL_DIAGONAL * rows) {
        full.add(distances[start]);
        covered += 2L * (end - start);
      }
    }
    return new Diagonals(List.copyOf(full), sample.share(covered));
  }

  /**
   * Returns the share of entries that are read at random: those that share no cache line of x with
   * the entries shortly before them, and lie more than {@code reach} columns from their stretch's
   * middle.
   */
  double scatter(long reach) {
    int[] recentLine = new int[1024];
    long scattered = 0;
    for (Entries stretch : sample.stretches) {
      Arrays.fill(recentLine, -1);
      int middle = medianColumn(stretch);
      for (int k = 0; k < stretch.size; k++) {
        int line = stretch.column[k] >> 3;
        int slot = line & (recentLine.length - 1);
        boolean follows =
            recentLine[slot] == line
                || recentLine[(line - 1) & (recentLine.length - 1)] == line - 1;
        scattered += !follows && Math.abs(stretch.column[k] - middle) > reach ? 1 : 0;
        recentLine[slot] = line;
      }
    }
    return sample.share(scattered);
  }

  private static int medianColumn(Entries stretch) {
    int[] some = new int[Math.min(stretch.size, 31)];
    Arrays.setAll(some, i -> stretch.column[(int) ((long) i * stretch.size / some.length)]);
    Arrays.sort(some);
    return some.length == 0 ? 0 : some[some.length / 2];
  }
}
