package org.sparsetune.internal.krylov;

import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.order.LevelSearch;

/**
 * Estimates the condition number of a diffusive matrix from its entries.
 *
 * <p>In such a network, an error can hide from the residual only in a part that is far from ground
 * or hangs on weak links. A search from the held rows along strong links rules the second out if it
 * reaches all rows. Its levels form a chain of resistors, each of which must drain all that lies
 * beyond it, and that gives the first (Nash-Williams, 1959).
 *
 * @param condition infinite if some part may be too weakly held
 * @param mayBeSingular whether the network has no ground, or a row is empty
 */
record Diffusion(double condition, boolean mayBeSingular) {
  private static final int BATCH = 32;
  private static final Diffusion UNKNOWN = new Diffusion(Double.POSITIVE_INFINITY, true);

  static Diffusion of(RowCells a, RowBalance balance, boolean isSymmetric) {
    if (balance.largestFreeDiagonal == 0) {
      return new Diffusion(1 / RowBalance.WEAK, balance.hasEmptyRows);
    }
    return new Search(a, balance, isSymmetric).run();
  }

  private static final class Search {
    private final RowCells a;
    private final RowBalance balance;
    private final double perUnit;
    private final LevelSearch search;

    /** Convection away from ground shows as a column that adds up to less than zero. */
    private final double[] columnSums;

    /** The rows before this place in the search have been fetched. */
    private int fetchedUpTo;

    /** Keeps the compiler from dropping the reads that fetch ahead. */
    @SuppressWarnings("unused")
    long fetched;

    // These count in units of the largest free diagonal entry.
    private double ground;
    private double volume;
    private double conductance;
    private boolean sumsVanish = true;

    Search(RowCells a, RowBalance balance, boolean isSymmetric) {
      this.a = a;
      this.balance = balance;
      perUnit = 1 / balance.largestFreeDiagonal;
      search = new LevelSearch(a.rows());
      columnSums = new double[isSymmetric ? 0 : a.rows()];
    }

    Diffusion run() {
      seed();
      // Draining each level's volume through all resistors before it gives the same sum.
      double resistance = 0;
      double condition = 0;
      double total = 0;
      for (; !search.isDone(); total += volume) {
        volume = 0;
        conductance = 0;
        search.visitLevel(this::visit);
        resistance += search.level() == 1 ? 0 : 1 / conductance;
        condition += volume * resistance;
      }
      if (search.reached() < a.rows() || hasNegativeColumn() || (ground == 0 && !sumsVanish)) {
        return UNKNOWN;
      }
      return new Diffusion(
          1 / RowBalance.WEAK + condition + (ground == 0 ? 0 : total / ground),
          ground == 0 || balance.hasEmptyRows);
    }

    /** A fixed row need not point back at its neighbours, so they start the search too. */
    private void seed() {
      int firstFree = -1;
      boolean isHeld = false;
      for (int row = 0; row < a.rows(); row++) {
        byte kind = balance.kinds[row];
        boolean holds = kind == RowBalance.HELD || (kind == RowBalance.FREE && leansOnFixed(row));
        if (holds || kind == RowBalance.FIXED || kind == RowBalance.EMPTY) {
          search.reach(row);
        }
        isHeld |= holds;
        firstFree = firstFree < 0 && kind == RowBalance.FREE ? row : firstFree;
      }
      if (!isHeld) {
        search.reach(firstFree);
      }
    }

    private boolean leansOnFixed(int row) {
      if (!balance.hasFixedRows) {
        return false;
      }
      double links = 0;
      for (long k = a.rowStart(row), end = a.rowStart(row + 1); k < end; k++) {
        links +=
            balance.kinds[a.column(k)] == RowBalance.FIXED ? Math.abs(a.value(k)) * perUnit : 0;
      }
      ground += links;
      return links >= RowBalance.WEAK;
    }

    /** Each row is a miss in the cache, so those of a batch are fetched together first. */
    private void fetchBatch() {
      long sum = 0;
      for (int end = Math.min(search.reached() - fetchedUpTo, BATCH) + fetchedUpTo;
          fetchedUpTo < end;
          fetchedUpTo++) {
        int row = search.node(fetchedUpTo);
        sum += a.touch(a.rowStart(row), a.rowEnd(row));
      }
      fetched = sum;
    }

    private void visit(int row) {
      if (search.visited() == fetchedUpTo) {
        fetchBatch();
      }
      long start = a.rowStart(row);
      long end = a.rowStart(row + 1);
      int own = search.level();
      double diagonal = 0;
      double magnitudes = 0;
      double sum = 0;
      double inward = 0;
      for (long k = start; k < end; k++) {
        int other = a.column(k);
        double entry = a.value(k) * perUnit;
        double link = Math.abs(entry);
        magnitudes += link;
        sum += entry;
        diagonal += other == row ? entry : 0;
        int others = search.levelOf(other);
        // No processor could predict which links lead to an earlier level, so that takes no branch.
        inward += link * ((-others & (others - own)) >>> 31);
        if (others == 0 && link >= RowBalance.WEAK) {
          search.reach(other);
        }
      }
      conductance += inward;
      boolean isFree = balance.kinds[row] == RowBalance.FREE;
      for (long k = start; k < end && columnSums.length > 0; k++) {
        double entry = a.value(k) * Math.copySign(perUnit, diagonal);
        columnSums[a.column(k)] += isFree || entry > 0 ? entry : 0;
      }
      double margin = 2 * Math.abs(diagonal) - magnitudes;
      // A penalty leaves the rest of its row to rounding, and so looks fixed although it has links.
      if (end - start > 1 && margin > RowBalance.ROUNDING * magnitudes) {
        ground += Math.min(margin, 1);
      }
      sumsVanish &= !isFree || Math.abs(sum) <= RowBalance.ROUNDING * magnitudes;
      volume += isFree ? magnitudes : 0;
    }

    private boolean hasNegativeColumn() {
      for (int row = 0; row < columnSums.length; row++) {
        if (balance.kinds[row] == RowBalance.FREE && columnSums[row] < -10 * RowBalance.ROUNDING) {
          return true;
        }
      }
      return false;
    }
  }
}
