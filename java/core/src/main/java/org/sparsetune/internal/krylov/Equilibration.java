package org.sparsetune.internal.krylov;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.dense.Workspace;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.order.Permutation;

/** The norms of an operator's rows and columns: exact from its entries, or else estimated. */
final class Equilibration {
  /**
   * If each diagonal entry has this share of its row, no column can be much smaller than others.
   */
  private static final double AMPLE_DIAGONAL = 1.0 / 32;

  final Norms rows;

  /** For a square system, those of the matrix whose rows have been brought to one norm. */
  final Norms columns;

  /** What an unknown is multiplied by to scale the columns alike, or null if they are. */
  final double @Nullable [] units;

  /** Null unless the system is square and its entries are at hand. */
  final @Nullable RowBalance balance;

  final boolean isExact;
  private final long fingerprint;

  private Equilibration(
      Norms rows, Norms columns, @Nullable RowBalance balance, boolean isExact, long fingerprint) {
    this.rows = rows;
    this.columns = columns;
    this.balance = balance;
    this.isExact = isExact;
    this.fingerprint = fingerprint;
    units = columns.shares();
  }

  static Equilibration ofSquare(TermSizes terms) {
    Equilibration exact = terms.operator().readEntries(a -> ofSquare(a, terms));
    if (exact != null) {
      return exact;
    }
    double[] sizes = new double[terms.operator().rows()];
    long fingerprint = terms.raise(0, null, sizes);
    Norms rows = terms.estimateRows(sizes, sizes.length);
    return new Equilibration(rows, Norms.EQUAL, null, false, fingerprint);
  }

  private static Equilibration ofSquare(RowCells a, TermSizes terms) {
    double[] sizes = new double[a.rows()];
    RowBalance balance = new RowBalance(a, sizes, terms.vectors().threads);
    Norms columns = balance.leastDiagonalShare >= AMPLE_DIAGONAL ? Norms.EQUAL : columns(a, sizes);
    Permutation numbering = terms.operator().numbering();
    return new Equilibration(
        Norms.of(sizes, sizes.length).in(numbering, terms.vectors()),
        columns.in(numbering, terms.vectors()),
        balance,
        true,
        0);
  }

  private static Norms columns(RowCells a, double[] rowSizes) {
    double[] largest = new double[a.rows()];
    for (int row = 0; row < rowSizes.length; row++) {
      double size = Math.max(rowSizes[row], Double.MIN_NORMAL);
      for (long k = a.rowStart(row), end = a.rowStart(row + 1); k < end; k++) {
        largest[a.column(k)] = Math.max(largest[a.column(k)], Math.abs(a.value(k)) / size);
      }
    }
    return Norms.of(largest, largest.length);
  }

  /** Takes the damped operator, and how many of its rows are the matrix's own. */
  static Equilibration ofLeastSquares(TermSizes terms, int ownRows, double damping) {
    Operator a = terms.operator();
    int threads = terms.vectors().threads;
    double[] rowNorms = new double[a.rows()];
    double[] columnNorms = new double[a.cols()];
    if (a.readEntries(entries -> RowValues.norms(entries, null, rowNorms, threads)) != null) {
      a.transposed().readEntries(entries -> RowValues.norms(entries, null, columnNorms, threads));
      Arrays.setAll(columnNorms, j -> Math.hypot(columnNorms[j], damping));
      return new Equilibration(
          Norms.of(rowNorms, ownRows), Norms.of(columnNorms, a.cols()), null, true, 0);
    }
    long fingerprint = terms.raise(0, null, rowNorms);
    TermSizes transposed = new TermSizes(a.transposed(), terms.vectors(), terms.work());
    transposed.raise(0, null, columnNorms);
    return new Equilibration(
        terms.estimateRows(rowNorms, ownRows),
        transposed.estimateRows(columnNorms, a.cols()),
        null,
        false,
        fingerprint);
  }

  /** Returns the same for the operator without its later rows. */
  Equilibration ofFirstRows(int count) {
    return new Equilibration(rows.first(count), columns, balance, isExact, fingerprint);
  }

  /** Spends one product on an operator that can change, to see whether it has. */
  boolean isStale(TermSizes terms) {
    if (terms.operator().isImmutable()) {
      return false;
    }
    try (Workspace.Scope scope = terms.work().open()) {
      return terms.raise(0, null, scope.take(terms.operator().rows())) != fingerprint;
    }
  }
}
