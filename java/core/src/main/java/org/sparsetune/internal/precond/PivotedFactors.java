package org.sparsetune.internal.precond;

import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.lu.Analysis;
import org.sparsetune.internal.lu.ThresholdLu;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.runtime.Interruption;
import org.sparsetune.internal.tune.TunedOperator;

/** LU factors with pivoting, complete or with small entries dropped. */
public final class PivotedFactors implements ApproximateInverse {
  /** An entry takes 12 bytes, and more while its array grows. */
  private static final int ENTRY_BYTES = 24;

  private static final int MAX_ENTRIES = 1 << 30;

  /** Makes factors, and analyses each matrix only once. */
  public static final class Maker {
    private final long heap;
    private @Nullable TunedOperator analysed;
    private @Nullable Analysis analysis;

    /** Takes the size of the heap, of which the factors may have half. */
    public Maker(long heapBytes) {
      heap = heapBytes / 2;
    }

    public ApproximateInverse make(TunedOperator matrix, ThresholdLu.Effort effort) {
      try (Csr a = matrix.shareMatrix()) {
        if (Analysis.bytesFor(a) > heap / 2 || a.nonzeros() > MAX_ENTRIES) {
          return tooLarge(a, effort, 2.0 * Analysis.bytesFor(a));
        }
        if (!DoubleStream.of(RowValues.sums(a, matrix.threads())).allMatch(Double::isFinite)) {
          return unbuilt(a, effort, "the matrix's entries or their sums are not finite");
        }
        Analysis known = analysis != null && matrix.equals(analysed) ? analysis : new Analysis(a);
        analysis = known;
        analysed = matrix;
        return factorise(a, known, effort);
      } catch (CancellationException e) {
        return unbuilt(matrix.rows(), effort, Status.INTERRUPTED, "");
      }
    }

    private ApproximateInverse factorise(Csr a, Analysis known, ThresholdLu.Effort effort) {
      int maxEntries = Math.clamp(heap / ENTRY_BYTES, 0, MAX_ENTRIES);
      if (effort.isComplete() && known.entries() > maxEntries) {
        return tooLarge(a, effort, known.entries() * ENTRY_BYTES);
      }
      if (effort.isComplete() && known.multiplications() > effort.mostMultiplications()) {
        return unbuilt(
            a,
            effort,
            String.format(
                Locale.ROOT,
                "the factors would take %.1e multiplications",
                known.multiplications()));
      }
      ThresholdLu factors = ThresholdLu.of(known, effort, maxEntries);
      Interruption.check(Thread.currentThread());
      return factors == null
          ? unbuilt(a, effort, "the factors outgrew the heap or the time allowed")
          : new PivotedFactors(this, a.rows(), factors, effort);
    }

    private Unbuilt tooLarge(Csr a, ThresholdLu.Effort effort, double halfHeapBytes) {
      return unbuilt(
          a,
          effort,
          String.format(
              Locale.ROOT, "the factors need a heap of %,.0f MiB", 2 * halfHeapBytes / (1 << 20)));
    }

    private Unbuilt unbuilt(Csr a, ThresholdLu.Effort effort, String why) {
      return unbuilt(a.rows(), effort, Status.BREAKDOWN, why);
    }

    private Unbuilt unbuilt(int rows, ThresholdLu.Effort effort, Status status, String why) {
      return new Unbuilt(nameOf(effort), rows, status, why, next -> make(next, effort));
    }
  }

  private final Maker maker;
  private final int rows;
  private final ThresholdLu factors;
  private final ThresholdLu.Effort effort;

  private PivotedFactors(Maker maker, int rows, ThresholdLu factors, ThresholdLu.Effort effort) {
    this.maker = maker;
    this.rows = rows;
    this.factors = factors;
    this.effort = effort;
  }

  private static String nameOf(ThresholdLu.Effort effort) {
    return effort.isComplete() ? "lu" : "ilut";
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public void apply(double[] r, double[] z) {
    factors.solve(r, z);
  }

  /** Its rounding is that of the factors, which can be far above that of a product. */
  @Override
  public boolean isLinear() {
    return false;
  }

  @Override
  public ApproximateInverse refreshed(TunedOperator matrix) {
    return maker.make(matrix, effort);
  }

  @Override
  public String name() {
    return nameOf(effort);
  }
}
