package org.sparsetune.internal.direct.front;

import java.util.function.IntFunction;
import org.sparsetune.internal.direct.factors.Planes;
import org.sparsetune.internal.direct.kernel.EntryType;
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
  private final EntryType type;

  InverseBlock(Front front, IntFunction<double[]> arrays) {
    pivots = front.eliminated;
    size = front.size;
    type = front.lower.type();
    pivotGroups = Math.ceilDiv(pivots, Lanes.MAX);
    groups = new double[pivotGroups + Math.ceilDiv(front.tail(), Lanes.MAX)][];
    lanes = new int[groups.length];
    for (int group = 0; group < groups.length; group++) {
      lanes[group] = Lanes.holding(end(group) - first(group));
      groups[group] = arrays.apply(Trapezoid.stripEnd(size) * step(group));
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

  /** Returns the length of a group's rows. */
  int step(int group) {
    return lanes[group] * type.planes;
  }

  int groupOf(int column) {
    return column < pivots ? column / Lanes.MAX : pivotGroups + (column - pivots) / Lanes.MAX;
  }

  double get(int row, int column, int plane) {
    int group = groupOf(column);
    return groups[group][place(group, row, column, plane)];
  }

  private int place(int group, int row, int column, int plane) {
    return (row * type.planes + plane) * lanes[group] + column - first(group);
  }

  /** Copies a group's rows from {@code from} up to {@code to} from the mirror image of a block. */
  void mirror(int group, InverseBlock transpose, int from, int to) {
    for (int row = from; row < to; row = end(groupOf(row))) {
      int source = groupOf(row);
      for (int i = row; i < end(source); i++) {
        for (int plane = 0; plane < type.planes; plane++) {
          copyColumn(
              transpose.groups[source],
              place(source, first(group), i, plane),
              step(source),
              group,
              i,
              plane);
        }
      }
    }
  }

  private void copyColumn(double[] source, int start, int step, int group, int row, int plane) {
    double[] target = groups[group];
    int sign = type.mirror(plane);
    int at = place(group, row, first(group), plane);
    for (int end = at + end(group) - first(group), k = start; at != end; at++, k += step) {
      target[at] = sign * source[k];
    }
  }

  /** Does to two columns what {@link Rotation#applyTransposed} does to their mirror images. */
  void rotateBack(Rotation rotation) {
    int column = rotation.pivot();
    int left = groupOf(column);
    int right = groupOf(column + 1);
    double[] second = new double[2];
    for (int row = 0; row < size; row++) {
      for (int plane = 0; plane < type.planes; plane++) {
        int at = place(left, row, column, plane);
        double kept = groups[left][at];
        double beside = groups[right][place(right, row, column + 1, plane)];
        groups[left][at] = rotation.cosine() * kept + rotation.sine() * beside;
        second[plane] = rotation.cosine() * beside - rotation.sine() * kept;
      }
      Planes.multiply(second, 0, 1, rotation.phaseRe(), type.mirror(1) * rotation.phaseIm());
      for (int plane = 0; plane < type.planes; plane++) {
        groups[right][place(right, row, column + 1, plane)] = second[plane];
      }
    }
  }
}
