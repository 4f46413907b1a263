package org.sparsetune.internal.format.slices;

import java.util.List;
import org.sparsetune.internal.format.survey.Estimate;
import org.sparsetune.internal.format.survey.Facts;
import org.sparsetune.internal.format.survey.Feature;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.matrix.Csr;

/**
 * Slices of eight lanes that read x where it lies, after the SELL-C-sigma of Kreutzer, Hager,
 * Wellein, Fehske and Bishop (2014). A step multiplies one value in each lane. Here is a slice of
 * three lanes, in which _ is padding, in two of the {@link SliceLayout}s:
 *
 * <pre>
 *   a b . .      SLICES      columns 0 1 2 | 1 2 2     values a c e | b d _
 *   . c d .
 *   . . e .      DIAGONALS   columns 0     | 1         values a c e | b d _
 * </pre>
 *
 * <p>This is the format for a matrix that has no other structure.
 */
public enum SliceFormat implements Format {
  DIRECT,
  /** In several tasks for each thread, so that they balance while they run. */
  DIRECT_FINE,
  /** With each row summed from left to right. */
  DIRECT_IN_ORDER,
  /** On the caller's thread alone. */
  DIRECT_ALONE;

  private static final int FINE_TASKS_PER_THREAD = 4;

  @Override
  public List<Feature> features() {
    return List.of(SliceFeature.GATHERED_SHARE);
  }

  @Override
  public boolean isPlausible(Facts facts) {
    return switch (this) {
      case DIRECT -> true;
      // Taking another thread's task moves its data, which matters while that is in or near L2.
      case DIRECT_FINE -> facts.get(MatrixFeature.SIZE_OVER_L2) > 3;
      case DIRECT_ALONE -> facts.get(MatrixFeature.SIZE_OVER_L2) < 1;
      case DIRECT_IN_ORDER -> isWorthKeepingOrder(facts);
    };
  }

  /**
   * Returns whether x is so large and scattered that the best format depends on the cache that the
   * cores get.
   */
  public static boolean isWorthKeepingOrder(Facts facts) {
    return facts.get(MatrixFeature.X_OVER_L2) > 2
        && facts.get(MatrixFeature.FAR_SCATTER) > 0
        && facts.get(MatrixFeature.ROW_VARIATION) < 1;
  }

  @Override
  public void countMultiply(Estimate e) {
    if (this == DIRECT_ALONE) {
      e.workAlone();
    }
    SliceCosts.countAll(e, this != DIRECT_IN_ORDER);
    // A large matrix has many tasks in any case.
    double coarseness =
        e.threads() == 1
            ? 0
            : 1 / Math.ceil(e.entries() / Target.TASK_ENTRIES / e.threads() + 1e-9);
    if (this == DIRECT_FINE) {
      e.fork("fine_task", coarseness * FINE_TASKS_PER_THREAD);
    } else {
      e.compute("idle_thread", 0.1 * coarseness * e.entries());
      e.compute("uneven_idle_thread", 0.1 * coarseness * e.entries() * e.unevenness());
    }
  }

  @Override
  public void countEncoding(Estimate e) {
    if (this == DIRECT_ALONE) {
      e.workAlone();
    }
    countEncoding(e, "slice_encoding");
  }

  /** Counts an encoding that has slices at least for its remainder. */
  public static void countEncoding(Estimate e, String name) {
    e.encodeAlone("encoding_start", 3000);
    e.encode("row_encoding", e.rows());
    e.encode(name, e.entries());
  }

  @Override
  public boolean isAllowed(Csr matrix, Target target) {
    return true;
  }

  @Override
  public Recipe recipe(Sample sample, Target target) {
    return new Recipe(
        new DirectStrategy(),
        switch (this) {
          case DIRECT_FINE -> target.inTasks(sample.matrix(), FINE_TASKS_PER_THREAD);
          case DIRECT -> target;
          case DIRECT_IN_ORDER -> target.inOrder();
          case DIRECT_ALONE -> target.divided(1, target.taskEntries());
        });
  }
}
