package org.sparsetune.internal.precond.incomplete;

import static org.sparsetune.internal.precond.incomplete.IncompleteTuning.TUNING;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.precond.sweep.Arithmetic;
import org.sparsetune.internal.precond.sweep.Scales;
import org.sparsetune.internal.precond.sweep.SweepOrder;
import org.sparsetune.internal.precond.sweep.TriangleSplitter;
import org.sparsetune.internal.precond.sweep.Triangles;
import org.sparsetune.internal.runtime.Scratch;

/**
 * Gaussian elimination that drops whatever falls outside the pattern (Meijerink and van der Vorst,
 * 1977). It factorises the scaled matrix as D (I - L) (I - U), so that both agree on the pattern.
 * For each row i, and each k &lt; i in it,
 *
 * <pre>
 *   a[i][j] = a[i][j] + a[i][k] u[k][j]   for j &gt; k
 * </pre>
 *
 * and the row is then divided by its pivot. Blocks of rows that no entry joins go in parallel.
 *
 * <p>Cholesky's form is √D (I - L) (I - Lᵀ) √D, of which only L is stored.
 */
final class IncompleteElimination {
  /** A pivot that keeps less than this share of its diagonal entry is mostly rounding. */
  private static final double MIN_PIVOT = 1e-12;

  /** By place, the pivots D. They are the scaled matrix's diagonal at first. */
  final double[] pivots;

  /** For Cholesky's form, 1 / √D by place. */
  private final double[] inverseRoots;

  final AtomicInteger replacedPivots = new AtomicInteger();

  /** The first place whose pivot is of no use, or the row count. */
  final AtomicInteger firstFailed;

  private final boolean cholesky;

  /** For each slice, the rows of U in its chunk. */
  private final RowPanel[] upperRows;

  /** Takes whether all pivots must be positive. If not, one that vanishes is replaced. */
  IncompleteElimination(double[] diagonal, boolean cholesky) {
    this.cholesky = cholesky;
    pivots = diagonal;
    inverseRoots = new double[cholesky ? pivots.length : 0];
    firstFailed = new AtomicInteger(pivots.length);
    upperRows = new RowPanel[Math.ceilDiv(pivots.length, SweepOrder.HEIGHT)];
  }

  Triangles factorise(CompressedRows matrix, Scales scales, Arithmetic arithmetic) {
    Triangles factors = Triangles.empty(matrix, scales.order(), arithmetic);
    Scratch<Worker> workers =
        new Scratch<>(arithmetic.threads(), () -> new Worker(new TriangleSplitter(matrix, scales)));
    scales
        .order()
        .forwards((chunk, member) -> workers.of(member).run(chunk, factors), arithmetic.threads());
    return factors;
  }

  /** Returns the scales that also divide by the pivots, which it uses up. */
  Scales withPivots(Scales scales) {
    double[] rows = cholesky ? inverseRoots : pivots;
    Arrays.setAll(rows, at -> scales.rows()[at] * (cholesky ? rows[at] : 1 / rows[at]));
    return new Scales(scales.order(), rows, cholesky ? rows : scales.columns());
  }

  /** One thread's share. */
  private final class Worker {
    private final TriangleSplitter splitter;
    private final RowPanel lower;
    private final RowPanel upper;

    /** The negated row. Only its own columns are set and read, so the rest may hold anything. */
    private final double[] row = new double[pivots.length];

    Worker(TriangleSplitter splitter) {
      this.splitter = splitter;
      lower = splitter.lower;
      upper = splitter.upper;
    }

    void run(int chunk, Triangles factors) {
      splitter.split(chunk);
      int firstSlice = upper.first / SweepOrder.HEIGHT;
      int endSlice = firstSlice + Math.ceilDiv(upper.rows, SweepOrder.HEIGHT);
      Arrays.fill(upperRows, firstSlice, endSlice, upper);
      for (int i = 0; i < lower.rows; i++) {
        eliminate(i);
      }
      Arrays.fill(upperRows, firstSlice, endSlice, upper.copy());
      if (cholesky) {
        splitter.storeLower(chunk, factors);
      } else {
        splitter.store(chunk, factors);
      }
    }

    private void eliminate(int i) {
      int place = lower.first + i;
      double largest = Math.max(spread(lower, i), spread(upper, i));
      Arrays.sort(lower.columns, lower.start[i], lower.start[i + 1]);
      if (upper.length(i) > TUNING.farLonger()) {
        Arrays.sort(upper.columns, upper.start[i], upper.start[i + 1]);
      }
      row[place] = -pivots[place];
      for (int k = lower.start[i]; k < lower.start[i + 1]; k++) {
        addUpperRow(lower.columns[k], i);
      }
      pivots[place] = checked(place, -row[place], largest);
      collect(upper, i, 1 / pivots[place]);
      if (!cholesky) {
        collect(lower, i, 1 / pivots[place]);
        return;
      }
      inverseRoots[place] = 1 / Math.sqrt(pivots[place]);
      collect(lower, i, inverseRoots[place]);
      for (int k = lower.start[i]; k < lower.start[i + 1]; k++) {
        lower.values[k] *= inverseRoots[lower.columns[k]];
      }
    }

    /** Copies a triangle's row to the dense one, and returns its largest entry. */
    private double spread(RowPanel triangle, int i) {
      double largest = 0;
      for (int k = triangle.start[i]; k < triangle.start[i + 1]; k++) {
        row[triangle.columns[k]] = triangle.values[k];
        largest = Math.max(largest, Math.abs(triangle.values[k]));
      }
      return largest;
    }

    private void collect(RowPanel triangle, int i, double factor) {
      for (int k = triangle.start[i]; k < triangle.start[i + 1]; k++) {
        triangle.values[k] = factor * row[triangle.columns[k]];
      }
    }

    private void addUpperRow(int earlier, int i) {
      RowPanel panel = upperRows[earlier / SweepOrder.HEIGHT];
      int from = panel.start[earlier - panel.first];
      int to = panel.start[earlier - panel.first + 1];
      double factor = row[earlier];
      // Walking one dense row for every other row would take quadratic time.
      if ((to - from - 1) / TUNING.farLonger() > lower.length(i) + upper.length(i)) {
        addEntry(panel, from, to, factor, lower.first + i);
        for (RowPanel own : List.of(lower, upper)) {
          for (int k = own.start[i]; k < own.start[i + 1]; k++) {
            addEntry(panel, from, to, factor, own.columns[k]);
          }
        }
        return;
      }
      for (int k = from; k < to; k++) {
        row[panel.columns[k]] += factor * panel.values[k];
      }
    }

    private void addEntry(RowPanel panel, int from, int to, double factor, int column) {
      int k = Arrays.binarySearch(panel.columns, from, to, column);
      row[column] += k < 0 ? 0 : factor * panel.values[k];
    }
  }

  private double checked(int place, double pivot, double largest) {
    double before = pivots[place];
    if (!cholesky && Math.abs(pivot) <= MIN_PIVOT * Math.abs(before)) {
      pivot = Math.copySign(Math.max(largest, Math.abs(before)), before);
      replacedPivots.incrementAndGet();
    }
    if (!Double.isFinite(largest)) {
      pivot = largest;
    }
    if ((cholesky && !(pivot > MIN_PIVOT * before)) || !Double.isFinite(1 / pivot * pivot)) {
      firstFailed.accumulateAndGet(place, Math::min);
    }
    return pivot;
  }
}
