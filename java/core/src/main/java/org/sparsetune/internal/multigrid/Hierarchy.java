package org.sparsetune.internal.multigrid;

import java.util.ArrayList;
import java.util.List;
import org.sparsetune.internal.algebra.RowOrder;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.sweep.Arithmetic;
import org.sparsetune.internal.sweep.BadRow;
import org.sparsetune.internal.sweep.Scales;
import org.sparsetune.internal.sweep.SweepOrder;
import org.sparsetune.internal.sweep.SweepVector;
import org.sparsetune.internal.sweep.SweptInverse;

/** The levels of algebraic multigrid for one matrix, as an inverse that runs one cycle. */
public final class Hierarchy implements SweptInverse {
  /**
   * A coarse unknown's mass is what its diagonal entry would be if nothing cancelled. An entry
   * under this share of that is rounding: the unknown stands for a whole floating part, or for
   * nothing.
   */
  private static final double CANCELLED = 1e-13;

  /**
   * A level with less than this share of the entries above it is visited twice, as in a W-cycle.
   */
  private static final double CHEAP = 0.25;

  /** Describes a level: its size, and how often a cycle visits it. */
  public interface Describer<T> {
    T describe(int rows, long nonzeros, int visits, boolean isSolvedDirectly);
  }

  private final RowOrder numbering;
  private final Arithmetic arithmetic;
  private final List<Level> levels = new ArrayList<>();

  /**
   * Builds the levels of a square matrix.
   *
   * @throws BadRow if a row is not finite, or has entries but none on the diagonal
   */
  public Hierarchy(
      Csr given, RowOrder numbering, Modes modes, Transfer transfer, Arithmetic arithmetic)
      throws BadRow {
    this.numbering = numbering;
    this.arithmetic = arithmetic;
    int threads = arithmetic.threads();
    Csr matrix = numbering.applyTo(given, threads);
    try (Coarsening coarsening = new Coarsening(modes.permuted(numbering), transfer, threads)) {
      Couplings couplings = new Couplings(matrix, threads);
      check(couplings);
      double[] mass = couplings.diagonal;
      addLevel(matrix, couplings, mass);
      for (Coarsening.Step step; (step = coarsening.next(matrix, couplings)) != null; ) {
        matrix.close();
        matrix = step.coarse();
        mass = step.prolongator().coarseMass(mass, threads);
        couplings = new Couplings(matrix, threads);
        join(levels.getLast(), addLevel(matrix, couplings, mass), step);
      }
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    } finally {
      matrix.close();
    }
  }

  private void check(Couplings couplings) throws BadRow {
    for (int i = 0; i < couplings.diagonal.length; i++) {
      double rest = couplings.offDiagonal[i];
      if (!Double.isFinite(couplings.diagonal[i]) || (couplings.diagonal[i] == 0 && rest > 0)) {
        throw new BadRow("the diagonal entry", numbering.row(i), couplings.diagonal[i]);
      }
      if (!Double.isFinite(rest)) {
        throw new BadRow("an entry", numbering.row(i), rest);
      }
    }
  }

  private Level addLevel(Csr matrix, Couplings couplings, double[] mass) {
    int threads = arithmetic.threads();
    double[] diagonal = couplings.diagonal;
    SweepOrder order = new SweepOrder(matrix, SweepOrder.Kind.COLOURED, threads);
    Scales scales =
        Scales.of(
            order,
            i -> Math.abs(diagonal[i]) > CANCELLED * mass[i] ? diagonal[i] : mass[i],
            threads);
    Level level = new Level(matrix, scales, arithmetic);
    levels.add(level);
    if (matrix.rows() <= Coarsening.MOST_DENSE_ROWS) {
      level.direct =
          new DenseSolve(matrix, scales, i -> CANCELLED * matrix.rows() * Math.abs(mass[i]));
    }
    return level;
  }

  private void join(Level fine, Level coarse, Coarsening.Step step) {
    fine.descent =
        new Level.Descent(
            step.restrictor().encodeTransposed(fine.scales, coarse.scales, arithmetic),
            step.prolongator().encode(fine.scales, coarse.scales, arithmetic),
            coarse,
            coarse.direct == null && coarse.nonzeros < CHEAP * fine.nonzeros ? 2 : 1);
  }

  /**
   * Takes new values on the finest level alone, which is far quicker than building all levels. It
   * returns false, and changes nothing, if the diagonal has changed too unevenly for that.
   */
  public boolean updateFinest(Csr given) {
    Level finest = levels.getFirst();
    double[] diagonal = RowValues.diagonal(given, arithmetic.threads());
    double[] change = finest.direct != null ? null : finest.change(at -> diagonal[rowAt(at)]);
    if (change != null) {
      try (Csr matrix = numbering.applyTo(given, arithmetic.threads())) {
        finest.replace(matrix, change);
      }
    }
    return change != null;
  }

  public <T> List<T> levels(Describer<T> describer) {
    List<T> described = new ArrayList<>();
    int visits = 1;
    for (Level level : levels) {
      described.add(
          describer.describe(
              level.scales.order().rows(), level.nonzeros, visits, level.direct != null));
      visits *= level.descent == null ? 1 : level.descent.visits();
    }
    return List.copyOf(described);
  }

  @Override
  public Scales scales() {
    return levels.getFirst().scales;
  }

  @Override
  public int rowAt(int place) {
    return numbering.row(scales().order().rowAt[place]);
  }

  @Override
  public SweepVector input(int width) {
    return levels.getFirst().work(width).b();
  }

  @Override
  public SweepVector solve(int width) {
    levels.getFirst().solve(1, width);
    return levels.getFirst().work(width).x();
  }

  @Override
  public int mostWidth() {
    boolean fits =
        scales().order().rows() < Integer.MAX_VALUE / SweepVector.WIDE - SweepOrder.HEIGHT;
    return arithmetic.isa() != null && fits ? SweepVector.WIDE : 1;
  }

  @Override
  public void close() {
    levels.forEach(Level::close);
  }
}
