package org.sparsetune.internal.precond.multigrid;

import static org.sparsetune.internal.precond.multigrid.MultigridTuning.TUNING;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.order.BreadthFirst;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.BadPivot;
import org.sparsetune.internal.precond.Unbuilt;
import org.sparsetune.internal.precond.sweep.Arithmetic;
import org.sparsetune.internal.precond.sweep.KeptOrder;
import org.sparsetune.internal.precond.sweep.Scales;
import org.sparsetune.internal.precond.sweep.SweepOrder;
import org.sparsetune.internal.precond.sweep.SweptInverse;
import org.sparsetune.internal.tune.TunedOperator;

/** The levels of algebraic multigrid for one matrix, as an inverse that runs one cycle. */
public final class Hierarchy extends SweptInverse {
  /**
   * A coarse unknown's mass is what its diagonal entry would be if nothing cancelled. An entry
   * under this share of that is rounding: the unknown stands for a whole floating part, or for
   * nothing.
   */
  private static final double CANCELLED = 1e-13;

  /**
   * A coarse diagonal entry or pivot with less than this share of its mass belongs to a part that
   * hangs on links too weak for floats.
   */
  private static final double FIRMLY_HELD = 1e-8;

  /** The symbolic phase: what new values on the same pattern leave as it is. */
  public record Blueprint(
      NearNullVectors modes,
      Smoothing smoothing,
      Permutation numbering,
      Arithmetic arithmetic,
      KeptOrder finestOrder) {
    public Blueprint(
        NearNullVectors modes, Smoothing smoothing, Permutation numbering, Arithmetic arithmetic) {
      this(modes, smoothing, numbering, arithmetic, new KeptOrder(SweepOrder.Kind.COLOURED));
    }

    /** Builds the levels of a square matrix, or returns why that cannot be done. */
    public ApproximateInverse build(Csr matrix) {
      try {
        return new Hierarchy(matrix, this);
      } catch (BadPivot e) {
        return new Unbuilt(
            "amg", matrix.rows(), e.status(false), "multigrid: " + e.getMessage(), this::build);
      }
    }

    public ApproximateInverse build(TunedOperator matrix) {
      if (matrix.rows() != numbering.size() || matrix.cols() != numbering.size()) {
        throw new IllegalArgumentException(
            "the preconditioner has %d rows, but the plan is %d x %d"
                .formatted(numbering.size(), matrix.rows(), matrix.cols()));
      }
      return matrix.withMatrix(this::build);
    }
  }

  private final Blueprint blueprint;

  private final Arithmetic arithmetic;
  private final List<Level> levels = new ArrayList<>();

  /** The matrix that all levels come from. */
  private final WeakReference<Csr> source;

  /** The least share of its mass that any diagonal entry or pivot has. */
  private double weakestHold = 1;

  /** Chooses the near-null vectors unless they are given, the smoothing and the numbering. */
  public static ApproximateInverse of(
      Csr matrix, @Nullable NearNullVectors given, Resources resources) {
    RowSample sample = RowSample.of(matrix);
    NearNullVectors modes =
        given != null ? given : NearNullVectors.translations(matrix.rows(), sample.blockSize());
    return new Blueprint(
            modes,
            sample.isConvective() ? Smoothing.PLAIN : Smoothing.SMOOTHED,
            BreadthFirst.ifWorthwhile(matrix, modes.blockSize()),
            Arithmetic.of(resources, Precision.FLOAT))
        .build(matrix);
  }

  /** Throws if a row is not finite, or has entries but none on the diagonal. */
  private Hierarchy(Csr given, Blueprint blueprint) throws BadPivot {
    super("the preconditioner", blueprint.numbering, blueprint.arithmetic.threads());
    this.blueprint = blueprint;

    arithmetic = blueprint.arithmetic;
    source = new WeakReference<>(given);
    int threads = arithmetic.threads();
    CompressedRows matrix = numbering.applyTo(given, threads);
    try (Coarsening coarsening =
        new Coarsening(blueprint.modes.permuted(numbering), blueprint.smoothing, threads)) {
      Strength strength = new Strength(matrix, threads);
      check(strength);
      double[] mass = strength.diagonal;
      addLevel(matrix, blueprint.finestOrder.of(given, matrix, threads), strength, mass);
      for (Coarsening.Step step; (step = coarsening.next(matrix, strength)) != null; ) {
        matrix.close();
        matrix = step.coarse();
        mass = step.prolongator().coarseMass(mass, threads);
        strength = new Strength(matrix, threads);
        SweepOrder order = new SweepOrder(matrix, SweepOrder.Kind.COLOURED, threads);
        join(levels.getLast(), addLevel(matrix, order, strength, mass), step);
      }
    } catch (Throwable e) {
      close();
      throw e;
    } finally {
      matrix.close();
    }
  }

  private void check(Strength strength) throws BadPivot {
    for (int i = 0; i < strength.diagonal.length; i++) {
      double rest = strength.offDiagonal[i];
      if (!Double.isFinite(strength.diagonal[i]) || (strength.diagonal[i] == 0 && rest > 0)) {
        throw new BadPivot("the diagonal entry", numbering.oldOf(i), strength.diagonal[i]);
      }
      if (!Double.isFinite(rest)) {
        throw new BadPivot("an entry", numbering.oldOf(i), rest);
      }
    }
  }

  private Level addLevel(
      CompressedRows matrix, SweepOrder order, Strength strength, double[] mass) {
    int threads = arithmetic.threads();
    double[] diagonal = strength.diagonal;
    Scales scales =
        Scales.of(
            order,
            i -> Math.abs(diagonal[i]) > CANCELLED * mass[i] ? diagonal[i] : mass[i],
            threads);
    Level level = new Level(matrix, scales, arithmetic);
    levels.add(level);
    for (int i = 0; i < diagonal.length && levels.size() > 1; i++) {
      weakestHold = Math.min(weakestHold, Math.abs(diagonal[i]) / mass[i]);
    }
    if (matrix.rows() <= TUNING.maxDenseRows()) {
      level.direct =
          new DenseSolve(matrix, scales, i -> CANCELLED * matrix.rows() * Math.abs(mass[i]));
      weakestHold = Math.min(weakestHold, level.direct.leastPivot(scales, mass));
    }
    return level;
  }

  private void join(Level fine, Level coarse, Coarsening.Step step) {
    fine.transfers =
        new Level.Transfers(
            step.restrictor().encodeTransposed(fine.scales, coarse.scales, arithmetic),
            step.prolongator().encode(fine.scales, coarse.scales, arithmetic),
            coarse,
            coarse.direct == null && coarse.nonzeros < TUNING.cheapLevel() * fine.nonzeros ? 2 : 1);
  }

  /** Takes new values on the finest level alone, unless the diagonal has changed too unevenly. */
  @Override
  public boolean adapts(TunedOperator matrix) {
    return matrix.withMatrix(this::updateFinest);
  }

  private boolean updateFinest(Csr given) {
    Level finest = levels.getFirst();
    double[] diagonal = RowValues.diagonal(given, arithmetic.threads());
    double[] change = finest.direct != null ? null : finest.change(at -> diagonal[rowAt(at)]);
    if (change != null) {
      try (CompressedRows matrix = numbering.applyTo(given, arithmetic.threads())) {
        finest.replace(matrix, change);
        source.clear();
      }
    }
    return change != null;
  }

  @Override
  public boolean isBuiltFor(Operator matrix) {
    return matrix instanceof TunedOperator tuned && tuned.withMatrix(source::refersTo);
  }

  @Override
  public boolean isFirmScalarMultigrid() {
    return blueprint.modes.isConstant()
        && levels.getLast().direct != null
        && weakestHold > FIRMLY_HELD;
  }

  @Override
  public ApproximateInverse refreshed(TunedOperator matrix) {
    return blueprint.build(matrix);
  }

  @Override
  public String name() {
    return "amg";
  }

  @Override
  public List<LevelSummary> levels() {
    List<LevelSummary> described = new ArrayList<>();
    int visits = 1;
    for (Level level : levels) {
      described.add(
          new LevelSummary(
              level.scales.order().rows(), level.nonzeros, visits, level.direct != null));
      visits *= level.transfers == null ? 1 : level.transfers.visits();
    }
    return List.copyOf(described);
  }

  @Override
  protected Scales scales() {
    return levels.getFirst().scales;
  }

  @Override
  protected DenseVector input(int width) {
    return levels.getFirst().work(width).b();
  }

  @Override
  protected DenseVector solve(int width) {
    levels.getFirst().solve(1, width);
    return levels.getFirst().work(width).x();
  }

  @Override
  protected int maxWidth() {
    boolean fits =
        scales().order().rows() < Integer.MAX_VALUE / SweepOrder.HEIGHT - SweepOrder.HEIGHT;
    return arithmetic.isa() != null && fits ? SweepOrder.HEIGHT : 1;
  }

  @Override
  protected void free() {
    levels.forEach(Level::close);
  }
}
