package org.sparsetune.internal.direct.replay;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.direct.factors.Determinant;
import org.sparsetune.internal.direct.factors.FactorSummary;
import org.sparsetune.internal.direct.factors.Factorisation;
import org.sparsetune.internal.direct.factors.Probe;
import org.sparsetune.internal.direct.kernel.PivotBlock;
import org.sparsetune.internal.direct.matching.Matching;
import org.sparsetune.internal.matrix.SparseRows;

/**
 * LU factors on the heap and on one thread, which replay their steps for new values. They pivot
 * afresh if the old pivots have become poor, and refuse a matrix that is singular or nearly so.
 */
public final class ReplayLu implements Factorisation {
  /** Fronts are quicker from about so many multiplications for each row, on an AMD Zen 5. */
  private static final double MAX_MULTIPLICATIONS_PER_ROW = 500;

  /** A network has hubs whose rows are so many times the mean length, and that mean is small. */
  private static final double HUB_RATIO = 3;

  private static final int MIN_HUBS = 4;
  private static final double MAX_MEAN_LENGTH = 16;

  /** A matrix without hubs is worth a look if this share of its rows is at most so long. */
  private static final double MIN_SHORT_SHARE = 0.9;

  private static final int SHORT_ROW = 4;

  /** A matched entry may fall so many octaves short, which the pivot threshold still allows. */
  private static final int MATCHING_SLACK = 3;

  /** The heap holds about this much for each entry of the factors while they are made. */
  private static final int BYTES_PER_ENTRY = 64;

  /** With more growth, refinement could not repair the solution. */
  private static final double MAX_GROWTH = 1e8;

  /** Leaves a wide margin for growth, since the fronts then decide. */
  private static final double MAX_NOISE = 1000 * Math.ulp(1.0);

  private final SparseRows a;
  private final BlockForm form;

  /** Made for the values that were analysed, and dropped once it has served them. */
  private @Nullable Matching firstMatching;

  private double[] rowScales;
  private double[] columnScales;

  /** The product of each entry's two scales. */
  private final double[] entryScales;

  private @Nullable Tape tape;

  /** Made when the tape first gets new values. */
  private @Nullable Replay replay;

  /** For each step, the inverse of the size under which its pivot might be mere rounding. */
  private final double[] maxTrustedInverse;

  /** The step of each of the matrix's rows. */
  private final int[] stepOfRow;

  private final double[] work;

  ReplayLu(SparseRows a, Matching matching, BlockForm form) {
    this.a = a;
    this.form = form;
    firstMatching = matching;
    rowScales = matching.rowScale();
    columnScales = matching.columnScale();
    entryScales = new double[form.source.length];
    maxTrustedInverse = new double[a.rows()];
    stepOfRow = new int[a.rows()];
    work = new double[2 * a.rows()];
  }

  /**
   * Analyses a matrix with finite values, or returns null if fronts would be quicker or the pattern
   * is singular. {@link #factorise} must follow, with the same values.
   */
  public static @Nullable ReplayLu ifCheaper(SparseRows a) {
    if (!isLikeANetwork(a) || a.start()[a.rows()] > maxEntries()) {
      return null;
    }
    Matching matching = Matching.roughly(a, MATCHING_SLACK);
    if (matching.structuralRank() < a.rows()) {
      return null;
    }
    BlockForm form = new BlockForm(a, matching);
    boolean isCheap = form.multiplications <= MAX_MULTIPLICATIONS_PER_ROW * a.rows();
    return isCheap && form.entries <= maxEntries() ? new ReplayLu(a, matching, form) : null;
  }

  /** Spares a mesh an analysis that would only be thrown away. */
  private static boolean isLikeANetwork(SparseRows a) {
    int[] start = a.start();
    int single = 0;
    int brief = 0;
    for (int row = 0; row < a.rows(); row++) {
      int length = start[row + 1] - start[row];
      single += (length - 2) >>> 31;
      brief += (length - SHORT_ROW - 1) >>> 31;
    }
    // A mesh's fixed unknowns often have rows of one entry, which say nothing about the rest.
    double mean = (start[a.rows()] - single) / Math.max(1.0, a.rows() - single);
    int hubs = 0;
    for (int row = 0; row < a.rows() && mean < MAX_MEAN_LENGTH; row++) {
      hubs += start[row + 1] - start[row] > HUB_RATIO * mean ? 1 : 0;
    }
    return brief > MIN_SHORT_SHARE * a.rows() || hubs >= MIN_HUBS;
  }

  /** Larger factors are left to the fronts, which keep theirs off the heap. */
  private static long maxEntries() {
    return Math.min(Runtime.getRuntime().maxMemory() / 2 / BYTES_PER_ENTRY, 1 << 28);
  }

  /**
   * Replaces the factors by those for some values, which are listed row by row.
   *
   * @return false if this kind of factors does not suit the values, and fronts must take over
   */
  public boolean factorise(double[] values) {
    Tape old = tape;
    tape = null;
    if (old != null && replay == null) {
      replay = new Replay(form, old);
    }
    boolean isReplayed = old != null && requireNonNull(replay).run(values, entryScales);
    tape = isReplayed ? old : pivotAfresh(values);
    if (tape != null && hasDoubtfulPivot(tape) && isNearlySingular(values)) {
      tape = null;
    }
    return tape != null;
  }

  /** A small pivot raises no doubt again until it is much smaller still. */
  private boolean hasDoubtfulPivot(Tape factors) {
    boolean isDoubtful = false;
    for (int j = 0; j < maxTrustedInverse.length; j++) {
      double inverse = Math.abs(factors.value[factors.pivotAt[j]]);
      if (inverse > maxTrustedInverse[j]) {
        maxTrustedInverse[j] = 8 * inverse;
        isDoubtful = true;
      }
    }
    return isDoubtful;
  }

  /**
   * Solves with random vectors give x and y along the weakest direction from both sides. Rounding
   * the entries changes yᵀ A x by about ε times the norm of its terms, in any units.
   */
  private boolean isNearlySingular(double[] values) {
    int n = a.rows();

    double[][] x = {new double[n]};
    double[][] y = {new double[n]};
    for (int i = 0; i < n; i++) {
      x[0][i] = Probe.noise(i) / rowScales[i];
      y[0][i] = Probe.noise(i) / columnScales[i];
    }
    solve(x, x, false);
    solve(y, y, true);
    double sum = 0;
    double squares = 0;
    for (int row = 0; row < n; row++) {
      sum += y[0][row] * Probe.noise(row) / rowScales[row];
      for (int k = a.start()[row]; k < a.start()[row + 1]; k++) {
        double term = y[0][row] * values[k] * x[0][a.column()[k]];
        squares += term * term;
      }
    }
    return !(Math.abs(sum) > MAX_NOISE * Math.sqrt(squares));
  }

  private @Nullable Tape pivotAfresh(double[] values) {
    Matching matching =
        firstMatching != null
            ? firstMatching
            : Matching.roughly(new SparseRows(a.start(), a.column(), values), MATCHING_SLACK);
    firstMatching = null;
    replay = null;
    Arrays.fill(maxTrustedInverse, 1 / PivotBlock.SMALL_PIVOT);
    rowScales = matching.rowScale();
    columnScales = matching.columnScale();
    double[] scaled = scale(values);
    LeftLookingLu lu = new LeftLookingLu(form, scaled);
    if (!lu.factorise(4 * MAX_MULTIPLICATIONS_PER_ROW * a.rows(), maxEntries())) {
      return null;
    }
    Tape fresh = new Tape(form, scaled, lu);
    for (int row = 0; row < stepOfRow.length; row++) {
      stepOfRow[row] = lu.stepOf[form.rows.newOf(row)];
    }
    return fresh.growth() <= MAX_GROWTH ? fresh : null;
  }

  private double[] scale(double[] values) {
    int[] start = a.start();
    int[] column = a.column();
    double[] scaled = new double[entryScales.length];
    for (int row = 0; row < a.rows(); row++) {
      for (int k = start[row]; k < start[row + 1]; k++) {
        entryScales[k] = rowScales[row] * columnScales[column[k]];
        scaled[k] = values[k] * entryScales[k];
      }
    }
    return scaled;
  }

  @Override
  public void solve(double[][] b, double[][] x, boolean transposed) {
    Tape factors = requireNonNull(tape);
    int n = a.rows();
    int[] stepOfColumn = form.columns.newIndices();
    for (int i = 0; i < b.length; i++) {
      if (transposed) {
        load(b[i], columnScales, stepOfColumn, n);
        factors.solveTransposed(work);
        store(x[i], rowScales, stepOfRow, 0);
      } else {
        load(b[i], rowScales, stepOfRow, 0);
        factors.solve(work);
        store(x[i], columnScales, stepOfColumn, n);
      }
    }
  }

  private void load(double[] b, double[] scales, int[] stepOf, int half) {
    int n = stepOf.length;
    Arrays.fill(work, n - half, 2 * n - half, 0);
    for (int i = 0; i < n; i++) {
      work[half + stepOf[i]] = scales[i] * b[i];
    }
  }

  private void store(double[] x, double[] scales, int[] stepOf, int half) {
    for (int i = 0; i < stepOf.length; i++) {
      x[i] = scales[i] * work[half + stepOf[i]];
    }
  }

  @Override
  public double[] rowScales() {
    return rowScales;
  }

  @Override
  public double[] columnScales() {
    return columnScales;
  }

  @Override
  public Determinant determinant() {
    Tape factors = requireNonNull(tape);
    int sign = Determinant.signOf(stepOfRow) * Determinant.signOf(form.columns.newIndices());
    double log = 0;
    for (int i = 0; i < a.rows(); i++) {
      sign = factors.pivot(i) < 0 ? -sign : sign;
      log += StrictMath.log(Math.abs(factors.pivot(i)));
      log -= StrictMath.log(rowScales[i]) + StrictMath.log(columnScales[i]);
    }
    return new Determinant(sign, log);
  }

  @Override
  public FactorSummary summary() {
    Tape factors = requireNonNull(tape);
    return new FactorSummary(
        FactorSummary.Kind.REPLAYED_LU,
        "minimum degree",
        factors.length(),
        2.0 * factors.multiplications,
        factors.bytes() + (replay == null ? 0 : replay.bytes()),
        0);
  }

  @Override
  public void close() {
    tape = null;
    replay = null;
  }
}
