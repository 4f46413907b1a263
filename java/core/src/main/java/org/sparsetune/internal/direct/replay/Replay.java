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
        longStart[count++] = moveShortRowsFirst(j);
      }
      findPlaces(j, placeOfRow);
      for (int k = form.start[j]; k < form.start[j + 1]; k++) {
        placeOf[form.source[k]] = placeOfRow[tape.stepOf[form.row[k]]];
      }
      shortSteps.listChangesTo(j, placeOfRow);
    }
  }

  long bytes() {
    return 4L * placeOf.length + 8L * work.length + shortSteps.bytes();
  }

  /** Keeps the order of the other rows, and returns where they start. */
  private int moveShortRowsFirst(int j) {
    int start = tape.upperEnd[j];
    for (int u = start - 1; u > tape.pivotAt[j]; u--) {
      int step = target[u];
      if (!shortSteps.has(step)) {
        target[u] = target[--start];
        target[start] = step;
      }
    }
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

  private void subtractEarlierColumns(int from, int to) {
    for (int u = from; u < to; u++) {
      int step = target[u];
      double factor = value[u] + work[step];
      value[u] = factor;
      work[step] = 0;
      for (int k = tape.lowerStart[step], end = tape.lowerEnd[step]; k < end; k++) {
        work[target[k]] -= value[k] * factor;
      }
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
