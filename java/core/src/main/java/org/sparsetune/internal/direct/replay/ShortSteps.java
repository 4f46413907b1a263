package org.sparsetune.internal.direct.replay;

import org.sparsetune.internal.order.Groups;
import org.sparsetune.internal.runtime.Interruption;

/**
 * The steps of a factorisation whose row and column are short, and that depend on no others, as a
 * list of single operations on a tape. Loops over such columns would mostly mispredict their ends.
 * The steps of one level do not depend on each other, so three long loops serve them all.
 */
final class ShortSteps {
  /** A longer column is quicker in a loop of its own, on an AMD Zen 5. */
  private static final int MAX_LENGTH = 6;

  /** A level holds only steps from one stretch of this length, so that it stays in the cache. */
  private static final int STRETCH = 2048;

  private static final int LONG = Integer.MAX_VALUE;

  private final Tape tape;
  private final Groups levels;

  /** The places of the pivots, level by level. */
  private final int[] pivots;

  /** The places of L's entries and of their pivots, and where each level's start. */
  private final int[] divided;

  private final int[] divisor;
  private final int[] divisionStart;

  /** The places in {@code changed -= left * right}, and where each level's start. */
  private final int[] changed;

  private final int[] left;
  private final int[] right;
  private final int[] changeStart;
  private final int[] nextChange;

  /** Each column must then be passed to {@link #listChangesTo}. */
  ShortSteps(Tape tape) {
    this.tape = tape;
    int[] rowLengths = rowLengths(tape);
    levels = findLevels(tape, rowLengths);
    pivots = new int[levels.members.length];
    divisionStart = new int[levels.count() + 1];
    changeStart = new int[levels.count() + 1];
    for (int level = 0, divisions = 0, changes = 0; level < levels.count(); level++) {
      for (int m = levels.start[level]; m < levels.start[level + 1]; m++) {
        int j = levels.members[m];
        pivots[m] = tape.pivotAt[j];
        divisions += tape.lowerEnd[j] - tape.lowerStart[j];
        changes += (tape.lowerEnd[j] - tape.lowerStart[j]) * rowLengths[j];
      }
      divisionStart[level + 1] = divisions;
      changeStart[level + 1] = changes;
    }
    divided = new int[divisionStart[levels.count()]];
    divisor = new int[divided.length];
    listDivisions();
    changed = new int[changeStart[levels.count()]];
    left = new int[changed.length];
    right = new int[changed.length];
    nextChange = changeStart.clone();
  }

  int count() {
    return pivots.length;
  }

  boolean has(int step) {
    return levels.groupOf[step] >= 0;
  }

  long bytes() {
    return 12L * changed.length + 8L * divided.length + 12L * pivots.length;
  }

  private static int[] rowLengths(Tape tape) {
    int[] lengths = new int[tape.size];
    for (int j = 0; j < tape.size; j++) {
      for (int u = tape.pivotAt[j] + 1; u < tape.upperEnd[j]; u++) {
        lengths[tape.target[u]]++;
      }
    }
    return lengths;
  }

  /** A step follows those that change its row or its column. */
  private static Groups findLevels(Tape tape, int[] rowLengths) {
    int[] earliest = new int[tape.size];
    int[] levelOf = new int[tape.size];
    int count = 0;
    for (int j = 0, first = 0; j < tape.size; j++) {
      first = j % STRETCH == 0 ? count : first;
      int level = Math.max(first, earliest[j]);
      for (int u = tape.pivotAt[j] + 1; u < tape.upperEnd[j]; u++) {
        level = Math.max(level, earliest[tape.target[u]]);
      }
      int length = Math.max(rowLengths[j], tape.lowerEnd[j] - tape.lowerStart[j]);
      boolean isShort = level != LONG && length <= MAX_LENGTH;
      levelOf[j] = isShort ? level : -1;
      count = Math.max(count, levelOf[j] + 1);
      // From here on, this is the earliest level of what depends on the step.
      earliest[j] = isShort ? level + 1 : LONG;
      for (int k = tape.lowerStart[j]; k < tape.lowerEnd[j]; k++) {
        earliest[tape.target[k]] = Math.max(earliest[tape.target[k]], earliest[j]);
      }
    }
    return new Groups(levelOf, count);
  }

  private void listDivisions() {
    int next = 0;
    for (int j : levels.members) {
      for (int k = tape.lowerStart[j]; k < tape.lowerEnd[j]; k++) {
        divided[next] = k;
        divisor[next++] = tape.pivotAt[j];
      }
    }
  }

  /** Takes the place on the tape of each row that column j has. */
  void listChangesTo(int j, int[] placeOfRow) {
    for (int u = tape.pivotAt[j] + 1; u < tape.upperEnd[j]; u++) {
      int step = tape.target[u];
      for (int k = tape.lowerStart[step]; has(step) && k < tape.lowerEnd[step]; k++) {
        int next = nextChange[levels.groupOf[step]]++;
        changed[next] = placeOfRow[tape.target[k]];
        left[next] = k;
        right[next] = u;
      }
    }
  }

  void run(Thread caller) {
    for (int level = 0; level < levels.count(); level++) {
      Interruption.check(caller);
      invert(tape.value, levels.start[level], levels.start[level + 1]);
      divide(tape.value, divisionStart[level], divisionStart[level + 1]);
      change(tape.value, changeStart[level], changeStart[level + 1]);
    }
  }

  private void invert(double[] value, int from, int to) {
    for (int i = from; i < to; i++) {
      value[pivots[i]] = -1 / value[pivots[i]];
    }
  }

  private void divide(double[] value, int from, int to) {
    for (int i = from; i < to; i++) {
      value[divided[i]] *= -value[divisor[i]];
    }
  }

  private void change(double[] value, int from, int to) {
    for (int i = from; i < to; i++) {
      value[changed[i]] -= value[left[i]] * value[right[i]];
    }
  }
}
