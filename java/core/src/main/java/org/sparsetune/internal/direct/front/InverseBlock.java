package org.sparsetune.internal.direct.front;

import java.util.function.IntFunction;
import org.sparsetune.internal.direct.kernel.Trapezoid;

/**
 * The inverse's entries in the rows and columns of one front. The columns lie side by side in
 * groups, as the substitution kernels take right-hand sides. The pivots' groups come first.
 */
final class InverseBlock {
  final int pivotGroups;
  final double[][] groups;
  private final int[] lanes;
  private final int pivots;
  private final int size;

  InverseBlock(Front front, IntFunction<double[]> arrays) {
    pivots = front.eliminated;
    size = front.size;
    pivotGroups = Math.ceilDiv(pivots, Lanes.MAX);
    groups = new double[pivotGroups + Math.ceilDiv(front.tail(), Lanes.MAX)][];
    lanes = new int[groups.length];
    for (int group = 0; group < groups.length; group++) {
      lanes[group] = Lanes.holding(end(group) - first(group));
      groups[group] = arrays.apply(Trapezoid.stripEnd(size) * lanes[group]);
    }
  }

  int first(int group) {
    return group < pivotGroups ? group * Lanes.MAX : pivots + (group - pivotGroups) * Lanes.MAX;
  }

  int end(int group) {
    return Math.min(first(group) + Lanes.MAX, group < pivotGroups ? pivots : size);
  }

  int lanes(int group) {
    return lanes[group];
  }

  int groupOf(int column) {
    return column < pivots ? column / Lanes.MAX : pivotGroups + (column - pivots) / Lanes.MAX;
  }

  double get(int row, int column) {
    int group = groupOf(column);
    return groups[group][row * lanes[group] + column - first(group)];
  }

  /** Copies a group's rows from {@code from} up to {@code to} from the transpose of a block. */
  void mirror(int group, InverseBlock transpose, int from, int to) {
    for (int row = from; row < to; row = end(groupOf(row))) {
      int source = groupOf(row);
      int start = first(group) * lanes[source];
      int count = end(group) - first(group);
      for (int i = row; i < end(source); i++) {
        copyColumn(transpose.groups[source], start + i - row, lanes[source], group, i, count);
      }
    }
  }

  private void copyColumn(double[] source, int start, int step, int group, int row, int count) {
    double[] target = groups[group];
    for (int at = row * lanes[group], end = at + count, k = start; at != end; at++, k += step) {
      target[at] = source[k];
    }
  }

  /** Undoes the rotation of a column and the next. */
  void rotateBack(int column, double cosine, double sine) {
    int left = groupOf(column);
    int right = groupOf(column + 1);
    for (int row = 0; row < size; row++) {
      double first = get(row, column);
      double second = get(row, column + 1);
      groups[left][row * lanes[left] + column - first(left)] = cosine * first + sine * second;
      groups[right][row * lanes[right] + column + 1 - first(right)] =
          cosine * second - sine * first;
    }
  }
}
