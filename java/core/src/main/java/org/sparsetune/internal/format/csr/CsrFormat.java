package org.sparsetune.internal.format.csr;

import java.util.List;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.Estimate;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.IndexCode;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Schedule;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.runtime.PrefetchProbe;

/**
 * Compressed rows on OpenMP, plain or with one of the remedies of Elafrou, Goumas and Koziris,
 * "Performance analysis and optimization of sparse matrix-vector multiplication on modern multi-
 * and many-core processors" (2017). Only the published selectors and the baseline choose those.
 *
 * <pre>
 *   a . b        columns       0 2 1 0 2
 *   . c .        row pointers  0 2 3 5
 *   d . e        values        a b c d e
 * </pre>
 */
public enum CsrFormat implements Format {
  /** On the matrix's own arrays and the library's own workers, for a few calls. */
  IN_PLACE,
  BASELINE,
  PREFETCH,
  DELTAS,
  DYNAMIC,
  GUIDED,
  AUTO,
  UNROLLED;

  /** The remedies for imbalance: one for each of OpenMP's schedules. */
  public static final List<Format> SCHEDULES = List.of(DYNAMIC, GUIDED, AUTO, BASELINE);

  private static final double LEARNT_ROWS = 10_000;

  private static final int DYNAMIC_TASKS_PER_THREAD = 4;

  public static CsrFormat remedy(BottleneckClass bottleneck) {
    return switch (bottleneck) {
      case LATENCY -> PREFETCH;
      case BANDWIDTH -> DELTAS;
      case IMBALANCE -> DYNAMIC;
      case COMPUTE -> UNROLLED;
    };
  }

  @Override
  public boolean isCandidate() {
    return this == IN_PLACE;
  }

  @Override
  public void countMultiply(Estimate e) {
    boolean simd = this == IN_PLACE || this == UNROLLED;
    double skew =
        SCHEDULES.contains(this) && this != BASELINE ? 1 : e.get(MatrixFeature.SHARE_SKEW);
    e.compute(simd ? "simd_csr_entry" : "csr_entry", 2 * skew * e.entries());
    e.compute(simd ? "simd_csr_row" : "csr_row", 4 * skew * e.rows());
    // The branch predictor learns the row lengths of a small matrix.
    e.compute(
        "csr_mispredicted_row",
        20
            * e.rows()
            * Math.min(1, 4 * e.unevenness())
            * e.rows()
            / (e.rows() + LEARNT_ROWS * e.threads()));
    e.fork("openmp_fork", this == IN_PLACE ? 0 : 1);
    e.stream(e.entries() * (e.valueBytes() + Integer.BYTES) + e.rows() * Integer.BYTES);
    e.missL1(e.entries());
    e.missL2(e.entries());
  }

  @Override
  public void countEncoding(Estimate e) {
    if (this != IN_PLACE) {
      e.encode("csr_encoding", e.entries());
    }
  }

  @Override
  public boolean isAllowed(Csr matrix, Target target) {
    return true;
  }

  @Override
  public Recipe recipe(Sample sample, Target target) {
    CsrStrategy plain = CsrStrategy.PLAIN;
    long xBytes = (long) sample.matrix().cols() * Double.BYTES;
    CsrStrategy strategy =
        switch (this) {
          case IN_PLACE, BASELINE, DYNAMIC, GUIDED, AUTO -> plain;
          case PREFETCH -> plain.withPrefetch(PrefetchProbe.distanceFor(xBytes));
          // The Java kernel reads plain columns only.
          case DELTAS -> target.inC() ? plain.withIndexCode(IndexCode.DELTA8) : plain;
          case UNROLLED -> target.ordered() ? plain : plain.withUnroll();
        };
    if (this == IN_PLACE) {
      return new Recipe(target.runs(CsrLayout.IN_PLACE) ? new InPlaceStrategy() : plain, target);
    }
    if (this == BASELINE || !SCHEDULES.contains(this)) {
      return new Recipe(strategy, Schedule.OPENMP_STATIC, target);
    }
    int coarse = target.inTasks(sample.matrix(), DYNAMIC_TASKS_PER_THREAD).taskEntries();
    Target fine = target.divided(target.threads(), coarse / DYNAMIC_TASKS_PER_THREAD + 1);
    Schedule schedule =
        this == DYNAMIC
            ? Schedule.OPENMP_DYNAMIC
            : this == GUIDED ? Schedule.OPENMP_GUIDED : Schedule.OPENMP_AUTO;
    return new Recipe(strategy, schedule, fine);
  }
}
