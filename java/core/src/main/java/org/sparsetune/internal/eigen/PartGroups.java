package org.sparsetune.internal.eigen;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.sparsetune.internal.algebra.Submatrix;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.eigen.block.BlockProduct;
import org.sparsetune.internal.eigen.projected.DenseMatrices;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.order.Groups;
import org.sparsetune.internal.order.Ints;

/**
 * Splits a problem into groups of its unconnected parts, and searches each alone. The rounding of a
 * heavy part can exceed every value of a light one, so parts of unlike size are kept apart. So is a
 * graph's giant part, in which Lanczos then meets no copies of the zero. All other parts stay
 * together, so even a graph with many components needs few searches.
 */
final class PartGroups {
  /** The parts of a group differ by at most two to this power. */
  private static final int BITS = 10;

  /** The giant part's group comes after those of all sizes. */
  private static final int GIANT = 2 * (Double.MAX_EXPONENT / BITS + 2);

  /** A value under this share of its group's rows is a zero. */
  private static final double ZERO = 16 * Math.ulp(1.0);

  private final StoredPencil pencil;
  private final Problem problem;
  private final double[] ratios;

  /** For each row another of its part, which leads to the one that stands for the part. */
  private final int[] link;

  private final List<int[]> groups;

  PartGroups(StoredPencil pencil, Problem problem) {
    this.pencil = pencil;
    this.problem = problem;
    ratios = problem.matrix().ratiosOver(problem.mass());
    link = Ints.ascending(ratios.length);
    join(pencil.matrix);
    join(pencil.mass);
    int[] keys = new int[link.length];
    Arrays.setAll(keys, row -> Ints.root(link, row));
    for (int[] part : rowsBy(keys, keys.length)) {
      int key =
          part.length > keys.length / 2
              ? GIANT
              : problem.matrix().spansManyOrders()
                  ? GIANT / 2 + Math.floorDiv(Math.getExponent(usualRatio(part)), BITS)
                  : 0;
      for (int row : part) {
        keys[row] = key;
      }
    }
    groups = rowsBy(keys, GIANT + 1);
  }

  private void join(Csr matrix) {
    RowPanel panel = new RowPanel();
    for (int from = 0; from < matrix.rows(); ) {
      from = panel.read(matrix, from, matrix.rows());
      for (int i = 0; i < panel.rows; i++) {
        joinRow(panel, i);
      }
    }
  }

  private void joinRow(RowPanel panel, int i) {
    int own = Ints.root(link, panel.first + i);
    for (int k = panel.start[i]; k < panel.start[i + 1]; k++) {
      int other = panel.values[k] == 0 ? own : Ints.root(link, panel.columns[k]);
      link[Math.max(own, other)] = Math.min(own, other);
      own = Math.min(own, other);
    }
  }

  /** Returns the rows that share each key below some bound, in ascending order. */
  private static List<int[]> rowsBy(int[] keys, int bound) {
    Groups groups = new Groups(keys, bound);
    List<int[]> lists = new ArrayList<>();
    for (int key = 0; key < bound; key++) {
      if (groups.size(key) > 0) {
        lists.add(Arrays.copyOfRange(groups.members, groups.start[key], groups.start[key + 1]));
      }
    }
    return lists;
  }

  private double usualRatio(int[] rows) {
    return ProbedMatrix.median(DenseMatrices.picked(ratios, rows));
  }

  boolean isSplit() {
    return groups.size() > 1;
  }

  /** Searches each group alone, and returns the wanted ones among all their pairs. */
  Findings search(Wanted wanted, SearchSettings settings, Steps steps) {
    Status status = Status.CONVERGED;
    boolean isProved = true;
    List<Found> all = new ArrayList<>();
    for (int[] rows : groups) {
      // Zeros that are in hand fill the answer, unless this group has negative values.
      int zeros = (int) all.stream().filter(found -> found.value == 0).count();
      int fewer =
          wanted.centre() == Double.NEGATIVE_INFINITY
              ? Math.max(1, wanted.count() - zeros)
              : wanted.count();
      Findings part = searchGroup(rows, wanted.withCount(fewer), settings, steps);
      List<Found> found = pairsOf(part, rows, wanted);
      if (fewer < wanted.count() && !wanted.isBand() && found.getLast().value < 0) {
        part = searchGroup(rows, wanted, settings, steps);
        found = pairsOf(part, rows, wanted);
      }
      status = status == Status.CONVERGED ? part.status() : status;
      isProved &= part.isProved();
      all.addAll(found);
    }
    List<Found> chosen =
        Arrays.stream(wanted.choose(all.stream().mapToDouble(Found::value).toArray()))
            .mapToObj(all::get)
            .toList();
    double[][] vectors = new double[chosen.size()][link.length];
    for (int j = 0; j < vectors.length; j++) {
      new Vectors(1).scatter(1, chosen.get(j).vector, chosen.get(j).rows, vectors[j]);
    }
    return new Findings(
        status,
        isProved,
        steps.count(),
        steps.methods(),
        chosen.stream().mapToDouble(Found::value).toArray(),
        vectors,
        vectors,
        chosen.stream().mapToDouble(Found::residual).toArray());
  }

  /** Returns a group's pairs, with a zero for each value that is only rounding. */
  private List<Found> pairsOf(Findings part, int[] rows, Wanted wanted) {
    List<Found> found = new ArrayList<>();
    double zero = Math.abs(problem.unscaled(ZERO * usualRatio(rows)));
    for (int j = 0; j < part.values().length; j++) {
      double residual = part.residuals()[j];
      double size = Math.abs(part.values()[j]);
      if (!part.converged() || size > Math.max(zero, residual)) {
        found.add(new Found(part.values()[j], residual, rows, part.right()[j]));
      } else if (wanted.low() <= 0 && wanted.high() >= 0) {
        found.add(new Found(0, residual + size, rows, part.right()[j]));
      }
    }
    return found;
  }

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Found(double value, double residual, int[] rows, double[] vector) {}

  private Findings searchGroup(int[] rows, Wanted wanted, SearchSettings settings, Steps steps) {
    try (Operator a = part(pencil.matrix, rows);
        Operator m = problem.mass() == null ? null : part(pencil.mass, rows)) {
      return new Pencil(a, m, false, null, null, new double[0][])
          .search(
              wanted.withCount(Math.min(wanted.count(), rows.length)), settings, steps, problem);
    }
  }

  private Operator part(Csr matrix, int[] rows) {
    try (Csr part = Submatrix.of(matrix, rows, rows, pencil.resources.threads())) {
      return BlockProduct.operatorOf(part, pencil.resources);
    }
  }
}
