package org.sparsetune.internal.precond.multigrid;

import static java.util.Objects.requireNonNull;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.order.BreadthFirst;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.BadPivot;
import org.sparsetune.internal.precond.Unbuilt;
import org.sparsetune.internal.precond.sweep.Arithmetic;
import org.sparsetune.internal.precond.sweep.Scales;
import org.sparsetune.internal.precond.sweep.SlicedOperator;
import org.sparsetune.internal.precond.sweep.SweepOrder;
import org.sparsetune.internal.precond.sweep.SweptInverse;
import org.sparsetune.internal.tune.TunedOperator;

/** The levels of algebraic multigrid for one matrix, as an inverse that runs one cycle. */
public final class Hierarchy extends SweptInverse {
  /** The symbolic phase: what new values on the same pattern leave as it is. */
  public record Blueprint(
      NearNullVectors modes, Smoothing smoothing, Permutation numbering, Arithmetic arithmetic) {
    /** Builds the levels of a square matrix, or returns why that cannot be done. */
    public ApproximateInverse build(Csr matrix) {
      return build(matrix, false);
    }

    private ApproximateInverse build(Csr matrix, boolean multiplies) {
      try {
        return new Hierarchy(matrix, this, SetUp.of(matrix, this, multiplies));
      } catch (BadPivot e) {
        return new Unbuilt(
            "amg", matrix.rows(), e.status(false), "multigrid: " + e.getMessage(), this::build);
      }
    }

    /** If a real matrix has not been tuned yet, the hierarchy also multiplies by it. */
    public ApproximateInverse build(TunedOperator matrix) {
      if (matrix.rows() != numbering.size() || matrix.cols() != numbering.size()) {
        throw new IllegalArgumentException(
            "the preconditioner has %d rows, but the plan is %d x %d"
                .formatted(numbering.size(), matrix.rows(), matrix.cols()));
      }
      return matrix.withMatrix(a -> build(a, matrix.awaitsTuning() && matrix.parts() == 1));
    }
  }

  private final Blueprint blueprint;

  private final List<Level> levels;

  /** The matrix that all levels come from. */
  private final WeakReference<Csr> source;

  /** The matrix of the finest level, and the product with it if the hierarchy multiplies. */
  private WeakReference<Csr> latest;

  private @Nullable SlicedOperator product;

  private final boolean isFirm;
  private final int floatingParts;
  private final @Nullable FloatingParts floating;

  /** Chooses the near-null vectors unless they are given, the smoothing and the numbering. */
  public static ApproximateInverse of(
      Csr matrix, @Nullable NearNullVectors given, Resources resources) {
    RowSample sample = RowSample.of(matrix);
    NearNullVectors modes =
        (given != null ? given : NearNullVectors.translations(matrix.rows(), sample.blockSize()))
            .completedFrom(matrix);
    return new Blueprint(
            modes,
            sample.isConvective() ? Smoothing.UPWIND : Smoothing.SMOOTHED,
            BreadthFirst.ifWorthwhile(matrix, modes.blockSize(), resources.threads()),
            Arithmetic.of(resources, Precision.FLOAT))
        .build(matrix);
  }

  private Hierarchy(Csr given, Blueprint blueprint, SetUp.Result built) {
    super("the preconditioner", blueprint.numbering, blueprint.arithmetic.threads());
    this.blueprint = blueprint;
    source = new WeakReference<>(given);
    latest = source;
    product = built.product();
    levels = built.levels();
    isFirm = built.isFirm();
    floatingParts = built.floatingParts();
    floating = built.floating();
  }

  /** Takes new values on the finest level alone, unless the diagonal has changed too unevenly. */
  @Override
  public boolean adapts(TunedOperator matrix) {
    return matrix.withMatrix(this::updateFinest);
  }

  private boolean updateFinest(Csr given) {
    Level finest = levels.getFirst();
    double[] diagonal = RowValues.diagonal(given, blueprint.arithmetic.threads());
    double[] change =
        finest.direct != null || floating != null
            ? null
            : finest.change(diagonal, placesOfRows().oldIndices());
    if (change != null) {
      try (CompressedRows matrix = numbering.applyTo(given, blueprint.arithmetic.threads())) {
        finest.replace(matrix, change);
        source.clear();
        latest = new WeakReference<>(given);
        if (product != null) {
          product.close();
          product = null;
          product = new SlicedOperator(matrix, finest.scales.order(), finest.arithmetic);
        }
      }
    }
    return change != null;
  }

  @Override
  public boolean isBuiltFor(Operator matrix) {
    return matrix instanceof TunedOperator tuned
        && tuned.parts() == 1
        && tuned.withMatrix(source::refersTo);
  }

  @Override
  public @Nullable Operator productWith(Operator matrix) {
    return product != null
            && matrix instanceof TunedOperator tuned
            && tuned.parts() == 1
            && tuned.withMatrix(latest::refersTo)
        ? new Product(matrix)
        : null;
  }

  /** Multiplies in the order of the finest level, until the hierarchy takes new values. */
  private final class Product implements Operator {
    private final Operator matrix;

    Product(Operator matrix) {
      this.matrix = matrix;
    }

    @Override
    public int rows() {
      return matrix.rows();
    }

    @Override
    public int cols() {
      return matrix.cols();
    }

    @Override
    public void apply(double[] x, double[] y) {
      synchronized (Hierarchy.this) {
        checkOpen();
        requireNonNull(product).apply(x, y);
      }
    }

    @Override
    public <T> @Nullable T readEntries(Function<RowCells, T> reader) {
      return matrix.readEntries(reader);
    }

    @Override
    public Permutation numbering() {
      return placesOfRows();
    }
  }

  @Override
  public boolean isFirmScalarMultigrid() {
    return blueprint.modes.isConstant() && levels.getLast().direct != null && isFirm;
  }

  @Override
  public int floatingParts() {
    return floatingParts;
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
    Level.Work finest = levels.getFirst().work(width);
    if (floating == null) {
      levels.getFirst().solve(1, width);
    } else {
      double[] shares = floating.remove(finest.b());
      levels.getFirst().solve(1, width);
      floating.exchange(finest.x(), shares);
    }
    return finest.x();
  }

  @Override
  protected int maxWidth() {
    boolean fits =
        scales().order().rows() < Integer.MAX_VALUE / SweepOrder.HEIGHT - SweepOrder.HEIGHT;
    return blueprint.arithmetic.isa() != null && fits ? SweepOrder.HEIGHT : 1;
  }

  @Override
  protected void free() {
    levels.forEach(Level::close);
    if (product != null) {
      product.close();
    }
  }
}
