package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;
import org.sparsetune.internal.lu.Analysis;
import org.sparsetune.internal.lu.ThresholdLu;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrHandles;

/**
 * LU factors with pivoting, complete or with small entries dropped: the automatic solver's last
 * resort.
 */
final class PivotedFactors implements Preconditioner {
  /** An entry takes 12 bytes, and more while its array grows. */
  private static final int ENTRY_BYTES = 24;

  private static final int MOST_ENTRIES = 1 << 30;

  /** Makes factors, and analyses each plan only once. */
  static final class Maker {
    private final long heap;
    private @Nullable Plan analysed;
    private @Nullable Analysis analysis;

    /** Takes the size of the heap, of which the factors may have half. */
    Maker(long heapBytes) {
      heap = heapBytes / 2;
    }

    PivotedFactors make(Plan plan, ThresholdLu.Effort effort) {

      try (CsrMatrix matrix = plan.matrix();
          Csr a = CsrHandles.borrow(matrix)) {
        if (Analysis.bytesFor(a) > heap / 2 || a.nonzeros() > MOST_ENTRIES) {
          return tooLarge(effort, 2.0 * Analysis.bytesFor(a));
        }
        if (!DoubleStream.of(matrix.rowSums()).allMatch(Double::isFinite)) {
          return new PivotedFactors(
              null, effort, "the matrix's entries or their sums are not finite");
        }
        Analysis known = analysis != null && plan.equals(analysed) ? analysis : new Analysis(a);
        analysis = known;
        analysed = plan;
        return factorise(known, effort, Math.clamp(heap / ENTRY_BYTES, 0, MOST_ENTRIES));
      }
    }
  }

  private final @Nullable ThresholdLu factors;
  private final boolean complete;
  private final String remark;

  private PivotedFactors(@Nullable ThresholdLu factors, ThresholdLu.Effort effort, String remark) {
    this.factors = factors;
    complete = effort.isComplete();
    this.remark = remark;
  }

  private static PivotedFactors factorise(
      Analysis analysis, ThresholdLu.Effort effort, int mostEntries) {
    if (effort.isComplete() && analysis.entries() > mostEntries) {
      return tooLarge(effort, analysis.entries() * ENTRY_BYTES);
    }
    if (effort.isComplete() && analysis.multiplications() > effort.mostMultiplications()) {
      return new PivotedFactors(
          null,
          effort,
          String.format(
              Locale.ROOT,
              "the factors would take %.1e multiplications",
              analysis.multiplications()));
    }
    ThresholdLu factors = ThresholdLu.of(analysis, effort, mostEntries);
    if (factors == null) {
      return new PivotedFactors(null, effort, "the factors outgrew the heap or the time allowed");
    }
    boolean singular = effort.isComplete() && factors.vanishedPivots() > 0;
    return new PivotedFactors(
        factors, effort, singular ? "the matrix is singular to working precision" : "");
  }

  private static PivotedFactors tooLarge(ThresholdLu.Effort effort, double halfHeapBytes) {
    return new PivotedFactors(
        null,
        effort,
        String.format(
            Locale.ROOT, "the factors need a heap of %,.0f MiB", 2 * halfHeapBytes / (1 << 20)));
  }

  @Override
  public void apply(double[] r, double[] z) {
    requireNonNull(factors, remark).solve(r, z);
  }

  @Override
  public Optional<Outcome> failure() {
    return factors != null
        ? Optional.empty()
        : Optional.of(
            Thread.currentThread().isInterrupted() ? Outcome.INTERRUPTED : Outcome.BREAKDOWN);
  }

  /** Returns whether complete factors have shown that the matrix is singular. */
  boolean provesSingular() {
    return complete && factors != null && factors.vanishedPivots() > 0;
  }

  @Override
  public String note() {
    return remark;
  }

  @Override
  public String name() {
    return complete ? "lu" : "ilut";
  }
}
