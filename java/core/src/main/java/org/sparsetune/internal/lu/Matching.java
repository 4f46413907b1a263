package org.sparsetune.internal.lu;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Gives each row a column of its own, so that the product of the matched entries is greatest, after
 * Duff and Koster (2001). The dual solution scales those entries to 1 and all others to at most 1.
 */
final class Matching {
  static final int NONE = -1;

  /** Scales beyond e to this power could leave the doubles when they are multiplied. */
  private static final double LARGEST_DUAL = 300;

  final int[] columnOf;
  final int[] rowOf;
  final double[] rowScale;
  final double[] columnScale;

  private record Reached(double distance, int column) implements Comparable<Reached> {
    @Override
    public int compareTo(Reached other) {
      int order = Double.compare(distance, other.distance);
      return order != 0 ? order : Integer.compare(column, other.column);
    }
  }

  private final GrowingRows a;

  /** How far each entry falls short of its row's largest, as a logarithm. */
  private final double[] cost;

  private final double[] rowDual;
  private final double[] columnDual;
  private final double[] distance;
  private final int[] reachedFrom;
  private final int[] reachedBy;

  /** The columns from which a search found no free one. No later search will either. */
  private final BitSet deadEnds = new BitSet();

  Matching(GrowingRows a) {
    this.a = a;
    int n = a.rows;
    columnOf = new int[n];
    rowOf = new int[n];
    rowScale = new double[n];
    columnScale = new double[n];
    cost = new double[a.size];
    rowDual = new double[n];
    columnDual = new double[n];
    distance = new double[n];
    reachedFrom = new int[n];
    reachedBy = new int[n];
    Arrays.fill(columnOf, NONE);
    Arrays.fill(rowOf, NONE);
    Arrays.fill(reachedBy, NONE);
    findCosts();
    for (boolean diagonalOnly : new boolean[] {true, false}) {
      for (int row = 0; row < n; row++) {
        matchAtNoCost(row, diagonalOnly);
      }
    }
    for (int row = 0; row < n; row++) {
      if (columnOf[row] == NONE) {
        augment(row);
      }
    }
    matchTheRest();
    applyDuals();
  }

  private void findCosts() {
    Arrays.fill(columnDual, Double.MAX_VALUE);
    for (int row = 0; row < a.rows; row++) {
      double largest = Double.MIN_NORMAL;
      for (int k = a.start[row]; k < a.start[row + 1]; k++) {
        largest = Math.max(largest, Math.abs(a.value[k]));
      }
      rowScale[row] = a.start[row] == a.start[row + 1] ? 1 : 1 / largest;
      for (int k = a.start[row]; k < a.start[row + 1]; k++) {
        cost[k] = StrictMath.log(largest) - StrictMath.log(Math.abs(a.value[k]));
        columnDual[a.column[k]] = Math.min(columnDual[a.column[k]], cost[k]);
      }
    }
    Arrays.setAll(columnDual, j -> columnDual[j] == Double.MAX_VALUE ? 0 : columnDual[j]);
    for (int row = 0; row < a.rows; row++) {
      for (int k = a.start[row]; k < a.start[row + 1]; k++) {
        double slack = cost[k] - columnDual[a.column[k]];
        rowDual[row] = k == a.start[row] ? slack : Math.min(rowDual[row], slack);
      }
    }
  }

  private double slack(int row, int k) {
    return Math.max(0, cost[k] - columnDual[a.column[k]] - rowDual[row]);
  }

  private void matchAtNoCost(int row, boolean diagonalOnly) {
    for (int k = a.start[row]; k < a.start[row + 1] && columnOf[row] == NONE; k++) {
      int column = a.column[k];
      if (rowOf[column] == NONE && (column == row || !diagonalOnly) && slack(row, k) == 0) {
        match(row, column);
      }
    }
  }

  private void match(int row, int column) {
    columnOf[row] = column;
    rowOf[column] = row;
  }

  /** Finds the shortest path to a free column, by Dijkstra's method, and rematches along it. */
  private void augment(int root) {
    PriorityQueue<Reached> queue = new PriorityQueue<>();
    List<Reached> settled = new ArrayList<>();
    int free = NONE;
    double shortest = Double.POSITIVE_INFINITY;
    for (Reached from = new Reached(0, NONE);
        from != null && from.distance < shortest;
        from = queue.poll()) {
      if (from.column != NONE && from.distance > distance[from.column]) {
        continue;
      }
      settled.add(from);
      int row = from.column == NONE ? root : rowOf[from.column];
      for (int k = a.start[row]; k < a.start[row + 1]; k++) {
        int column = a.column[k];
        double length = from.distance + slack(row, k);
        if (length < shortest
            && !deadEnds.get(column)
            && (reachedBy[column] != root || length < distance[column])) {
          reachedBy[column] = root;
          reachedFrom[column] = row;
          distance[column] = length;
          if (rowOf[column] == NONE) {
            free = column;
            shortest = length;
          } else {
            queue.add(new Reached(length, column));
          }
        }
      }
    }
    for (int i = 1; free == NONE && i < settled.size(); i++) {
      deadEnds.set(settled.get(i).column);
    }
    for (int i = 0; free != NONE && i < settled.size(); i++) {
      Reached each = settled.get(i);
      rowDual[i == 0 ? root : rowOf[each.column]] += shortest - each.distance;
      if (i > 0) {
        columnDual[each.column] -= shortest - each.distance;
      }
    }
    while (free != NONE) {
      int released = columnOf[reachedFrom[free]];
      match(reachedFrom[free], free);
      free = released;
    }
  }

  /** In a singular pattern, some rows get a column in which they have no entry. */
  private void matchTheRest() {
    for (int row = 0, column = 0; row < a.rows; row++) {
      if (columnOf[row] == NONE) {
        while (rowOf[column] != NONE) {
          column++;
        }
        match(row, column);
      }
    }
  }

  private void applyDuals() {
    boolean usable = true;
    for (int i = 0; i < a.rows; i++) {
      usable &= Math.abs(rowDual[i]) < LARGEST_DUAL && Math.abs(columnDual[i]) < LARGEST_DUAL;
    }
    for (int i = 0; i < a.rows; i++) {
      rowScale[i] *= usable ? StrictMath.exp(rowDual[i]) : 1;
      columnScale[i] = usable ? StrictMath.exp(columnDual[i]) : 1;
    }
  }
}
