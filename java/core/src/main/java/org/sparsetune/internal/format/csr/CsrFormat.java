package org.sparsetune.internal.format.csr;

import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.Facts;
import org.sparsetune.internal.format.survey.Format;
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
 * and many-core processors" (2017). Only the profiler and the baseline choose them.
 *
 * <pre>
 *   a . b        columns       0 2 1 0 2
 *   . c .        row pointers  0 2 3 5
 *   d . e        values        a b c d e
 * </pre>
 */
public enum CsrFormat implements Format {
  BASELINE,
  PREFETCH,
  DELTAS,
  DYNAMIC,
  UNROLLED;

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
  public boolean isPreferred(BottleneckClass bottleneck, Facts facts) {
    return false;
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
          case BASELINE, DYNAMIC -> plain;
          case PREFETCH -> plain.withPrefetch(PrefetchProbe.distanceFor(xBytes));
          // The Java kernel reads plain columns only.
          case DELTAS -> target.inC() ? plain.withIndexCode(IndexCode.DELTA8) : plain;
          case UNROLLED -> target.ordered() ? plain : plain.withUnroll();
        };
    if (this != DYNAMIC) {
      return new Recipe(strategy, Schedule.OPENMP_STATIC, target);
    }
    int coarse = target.inTasks(sample.matrix(), DYNAMIC_TASKS_PER_THREAD).taskEntries();
    Target fine = target.divided(target.threads(), coarse / DYNAMIC_TASKS_PER_THREAD + 1);
    return new Recipe(strategy, Schedule.OPENMP_DYNAMIC, fine);
  }
}
