package org.sparsetune.internal.direct.replay;

import java.util.Arrays;
import org.sparsetune.internal.runtime.Interruption;

/**
 * Refills a tape with the factors of new values, on the same pivots. The {@link ShortSteps} come
 * first, and the other columns then follow one by one.
 */
final class Replay {
  /** Replayed factors may always grow to this size, and to ten times the first ones. */
  private static final double HARMLESS_SIZE = 1e4;

  private final Tape tape;
  private final int[] target;
  private final double[] value;
  private final double maxSize;

  /** The place on the tape of each of the matrix's entries. */
  private final int[] placeOf;

  private final ShortSteps shortSteps;

  /** The other columns, and for each where its entries of U in their rows start. */
  private final int[] longColumns;

  private final int[] longStart;

  /**
   * How many columns of L from this one on form a supernode: each has the next one's row and rows.
   */
  private final int[] width;

  /** Gathers the changes to a column, and is all zero between columns. */
  private final double[] work;

  /** Spoils the tape's values. */
  Replay(BlockForm form, Tape tape) {
    this.tape = tape;
    target = tape.target;
    value = tape.value;
    maxSize = Math.max(HARMLESS_SIZE, 10 * tape.growth());
    shortSteps = new ShortSteps(tape);
    longColumns = new int[tape.size - shortSteps.count()];
    longStart = new int[longColumns.length];
    placeOf = new int[form.source.length];
    work = new double[tape.size];
    int[] placeOfRow = new int[tape.size];
    for (int j = 0, count = 0; j < tape.size; j++) {
      Interruption.check(Thread.currentThread());
      if (!shortSteps.has(j)) {
        longColumns[count] = j;
        Arrays.sort(target, tape.lowerStart[j], tape.lowerEnd[j]);
        longStart[count++] = moveShortRowsFirst(j);
      }
      findPlaces(j, placeOfRow);
      for (int k = form.start[j]; k < form.start[j + 1]; k++) {
        placeOf[form.source[k]] = placeOfRow[tape.stepOf[form.row[k]]];
      }
      shortSteps.listChangesTo(j, placeOfRow);
    }
    width = new int[tape.size];
    for (int i = longColumns.length - 1; i >= 0; i--) {
      int j = longColumns[i];
      width[j] = 1 + (leadsOn(j) ? width[j + 1] : 0);
    }
  }

  private boolean leadsOn(int j) {
    int first = tape.lowerStart[j];
    return first < tape.lowerEnd[j]
        && target[first] == j + 1
        && Arrays.equals(
            target,
            first + 1,
            tape.lowerEnd[j],
            target,
            tape.lowerStart[j + 1],
            tape.lowerEnd[j + 1]);
  }

  long bytes() {
    return 4L * placeOf.length + 12L * work.length + shortSteps.bytes();
  }

  /** Sorts the other rows, and returns where they start. */
  private int moveShortRowsFirst(int j) {
    int start = tape.upperEnd[j];
    for (int u = start - 1; u > tape.pivotAt[j]; u--) {
      int step = target[u];
      if (!shortSteps.has(step)) {
        target[u] = target[--start];
        target[start] = step;
      }
    }
    Arrays.sort(target, start, tape.upperEnd[j]);
    return start;
  }

  private void findPlaces(int j, int[] placeOfRow) {
    for (int k = tape.lowerStart[j]; k < tape.lowerEnd[j]; k++) {
      placeOfRow[target[k]] = k;
    }
    placeOfRow[j] = tape.pivotAt[j];
    for (int k = tape.pivotAt[j] + 1; k < value.length && tape.origin[k] == tape.size + j; k++) {
      placeOfRow[target[k]] = k;
    }
  }

  /** Returns false, with the tape spoilt, if a pivot has vanished or the factors have grown. */
  boolean run(double[] values, double[] scales) {
    Arrays.fill(value, 0);
    for (int k = 0; k < placeOf.length; k++) {
      value[placeOf[k]] = values[k] * scales[k];
    }
    Thread caller = Thread.currentThread();
    shortSteps.run(caller);
    for (int i = 0; i < longColumns.length; i++) {
      Interruption.check(caller);
      subtractEarlierColumns(longStart[i], tape.upperEnd[longColumns[i]]);
      divide(longColumns[i]);
    }
    return isBounded();
  }

  /** A column that has one row of a supernode has all its later ones, up to its own. */
  private void subtractEarlierColumns(int from, int to) {
    for (int u = from; u < to; ) {
      int step = target[u];
      if (Math.min(width[step], to - u) >= 4) {
        subtractFour(u, step);
        u += 4;
      } else {
        subtractOne(u++, step);
      }
    }
  }

  private double takeFactor(int place, int step, double change) {
    double factor = value[place] + work[step] - change;
    value[place] = factor;
    work[step] = 0;
    return factor;
  }

  private void subtractOne(int place, int step) {
    double factor = takeFactor(place, step, 0);
    for (int k = tape.lowerStart[step], end = tape.lowerEnd[step]; k < end; k++) {
      work[target[k]] -= value[k] * factor;
    }
  }

  /** Columns with the same rows share one loop, and its loads and stores. */
  private void subtractFour(int place, int step) {
    double[] l = value;
    int a = tape.lowerStart[step];
    int b = tape.lowerStart[step + 1];
    int c = tape.lowerStart[step + 2];
    int d = tape.lowerStart[step + 3];
    double fa = takeFactor(place, step, 0);
    double fb = takeFactor(place + 1, step + 1, l[a] * fa);
    double fc = takeFactor(place + 2, step + 2, l[a + 1] * fa + l[b] * fb);
    double fd = takeFactor(place + 3, step + 3, l[a + 2] * fa + l[b + 1] * fb + l[c] * fc);
    for (int i = 0, length = tape.lowerEnd[step + 3] - d; i < length; i++) {
      work[target[d + i]] -=
          l[a + 3 + i] * fa + l[b + 2 + i] * fb + (l[c + 1 + i] * fc + l[d + i] * fd);
    }
  }

  private void divide(int j) {
    double inverse = 1 / (value[tape.pivotAt[j]] + work[j]);
    value[tape.pivotAt[j]] = -inverse;
    work[j] = 0;
    for (int k = tape.lowerStart[j], end = tape.lowerEnd[j]; k < end; k++) {
      value[k] = (value[k] + work[target[k]]) * inverse;
      work[target[k]] = 0;
    }
  }

  private boolean isBounded() {
    for (int k = 0; k < value.length; k++) {
      double magnitude = Math.abs(value[k]);
      if (!(magnitude <= maxSize)
          && !(target[k] >= tape.size && magnitude <= 1 / LeftLookingLu.MIN_PIVOT)) {
        return false;
      }
    }
    double leastInverse = 1 / maxSize;
    for (int place : tape.pivotAt) {
      if (Math.abs(value[place]) < leastInverse) {
        return false;
      }
    }
    return true;
  }
}
