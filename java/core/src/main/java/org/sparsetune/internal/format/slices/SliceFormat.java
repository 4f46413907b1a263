package org.sparsetune.internal.format.slices;

import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.Facts;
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
  /** In several tasks for each thread, so that they balance while they run. */
  DIRECT_FINE,
  DIRECT,
  /** On the caller's thread alone. */
  DIRECT_ALONE;

  private static final int FINE_TASKS_PER_THREAD = 4;

  @Override
  public boolean isPreferred(BottleneckClass bottleneck, Facts facts) {
    // Taking another thread's task moves its data, which matters only while it is in L2.
    return switch (this) {
      case DIRECT_FINE ->
          facts.get(MatrixFeature.SIZE_OVER_L2)
              >= (bottleneck == BottleneckClass.IMBALANCE ? 0.5 : 1);
      case DIRECT -> true;
      case DIRECT_ALONE -> false;
    };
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
          case DIRECT_ALONE -> target.divided(1, target.taskEntries());
        });
  }
}
