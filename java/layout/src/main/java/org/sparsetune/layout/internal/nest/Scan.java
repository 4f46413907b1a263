package org.sparsetune.layout.internal.nest;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Nested loops that visit the points of a polyhedron's projection. An array of values holds the
 * given variables first, and then one for each loop.
 */
public final class Scan {
  /** How many evenly spaced iterations stand for a loop that inner bounds depend on. */
  private static final int SAMPLES = 12;

  private static final int SAMPLED_LOOPS = 4;

  /** For each loop, its bounds as factors of the values before it, its own, and a constant. */
  private final long[][][] bounds;

  /** The constraints on the given variables alone, in the same form. */
  private final long[][] conditions;

  private final int given;
  private final boolean[] shapesInnerLoops;

  public Scan(List<Affine> notNegative, List<String> givenNames, List<String> loopNames) {
    List<String> names = Stream.concat(givenNames.stream(), loopNames.stream()).toList();
    given = givenNames.size();
    bounds = new long[loopNames.size()][][];
    shapesInnerLoops = new boolean[names.size()];
    List<Affine> left = notNegative;
    for (int loop = bounds.length - 1; loop >= 0; loop--) {
      List<String> visible = names.subList(0, given + loop + 1);
      left = Polyhedra.project(left, visible);
      bounds[loop] = rows(left.stream().filter(each -> each.uses(visible.getLast())), visible);
      for (long[] row : bounds[loop]) {
        for (int k = 0; k < given + loop; k++) {
          shapesInnerLoops[k] |= row[k] != 0;
        }
      }
    }
    conditions = rows(Polyhedra.project(left, givenNames).stream(), givenNames);
  }

  private static long[][] rows(Stream<Affine> constraints, List<String> names) {
    return constraints.map(constraint -> row(constraint, names)).toArray(long[][]::new);
  }

  /** Returns an expression's factors in the order of some names, and then its constant. */
  public static long[] row(Affine sum, List<String> names) {
    long[] row = new long[names.size() + 1];
    Arrays.setAll(row, k -> k < names.size() ? sum.coefficient(names.get(k)) : sum.constant());
    return row;
  }

  /** Evaluates a row on the first {@code count} values. */
  public static long evaluate(long[] row, long[] values, int count) {
    long sum = row[row.length - 1];
    for (int k = 0; k < count; k++) {
      sum += row[k] * values[k];
    }
    return sum;
  }

  /** Returns the values of a loop, given those of all before it. */
  public Range range(int loop, long[] values) {
    long low = Long.MIN_VALUE / 2;
    long high = Long.MAX_VALUE / 2;
    if (loop == 0 && !runs(values)) {
      return new Range(0, -1);
    }
    for (long[] row : bounds[loop]) {
      long rest = evaluate(row, values, given + loop);
      long factor = row[given + loop];
      if (factor > 0) {
        low = Math.max(low, factor == 1 ? -rest : Math.ceilDiv(-rest, factor));
      } else {
        high = Math.min(high, factor == -1 ? rest : Math.floorDiv(rest, -factor));
      }
    }
    return new Range(low, high);
  }

  /** Returns whether there may be points, at the given variables' values. */
  public boolean runs(long[] values) {
    for (long[] row : conditions) {
      if (evaluate(row, values, given) < 0) {
        return false;
      }
    }
    return true;
  }

  /** Returns the number of points: exactly for a box, and otherwise by the midpoint rule. */
  public double count(long[] values) {
    return runs(values) ? count(0, values, SAMPLED_LOOPS) : 0;
  }

  private double count(int loop, long[] values, int sampledLoops) {
    if (loop == bounds.length) {
      return 1;
    }
    Range range = range(loop, values);
    boolean sampled = shapesInnerLoops[given + loop] && sampledLoops > 0;
    long samples = Math.min(range.length(), sampled ? SAMPLES : 1);
    double sum = 0;
    for (long k = 0; k < samples; k++) {
      values[given + loop] = range.low() + (2 * k + 1) * range.length() / (2 * samples);
      sum += count(loop + 1, values, sampledLoops - (sampled ? 1 : 0)) * range.length() / samples;
    }
    return sum;
  }
}
