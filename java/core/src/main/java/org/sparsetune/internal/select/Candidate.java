package org.sparsetune.internal.select;

import java.util.Locale;
import java.util.function.ToDoubleFunction;
import org.sparsetune.Bottleneck;
import org.sparsetune.internal.backend.Recipe;
import org.sparsetune.internal.encode.BlockStrategy;
import org.sparsetune.internal.encode.CsrStrategy;
import org.sparsetune.internal.encode.DirectStrategy;
import org.sparsetune.internal.encode.MirroredDiagonalStrategy;
import org.sparsetune.internal.encode.Strategy;
import org.sparsetune.internal.encode.Target;
import org.sparsetune.internal.encode.TwoPhaseStrategy;
import org.sparsetune.internal.format.IndexCode;
import org.sparsetune.internal.format.Schedule;
import org.sparsetune.internal.hardware.PrefetchProbe;

/** The registry of recipes. The tests, the training and the timed choice go through all of it. */
public enum Candidate {
  BASELINE,
  // The published remedies.
  PREFETCH,
  DELTAS,
  DYNAMIC,
  UNROLLED,

  DIRECT,
  /** In several tasks for each thread, so that they balance while they run. */
  DIRECT_FINE,
  /** On the caller's thread alone. */
  DIRECT_ALONE,
  TWO_PHASE,
  BLOCKS_2,
  BLOCKS_3,
  BLOCKS_4,
  MIRRORED_BLOCKS_2,
  MIRRORED_BLOCKS_3,
  MIRRORED_BLOCKS_4,
  MIRRORED_DIAGONALS;

  private static final int FINE_TASKS = 4;

  public static Candidate remedy(Bottleneck bottleneck) {
    return switch (bottleneck) {
      case LATENCY -> PREFETCH;
      case BANDWIDTH -> DELTAS;
      case IMBALANCE -> DYNAMIC;
      case COMPUTE -> UNROLLED;
    };
  }

  static Candidate blocks(int side, boolean mirrored) {
    return valueOf((mirrored ? "MIRRORED_BLOCKS_" : "BLOCKS_") + side);
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the recipe for a target, whether or not it suits the matrix. */
  public Recipe recipe(Survey survey, Target target) {
    long share =
        Math.ceilDiv(
            survey.matrix().nonzeros() + 2L * survey.matrix().rows() + 1, target.threads());
    int fine =
        target.threads() == 1
            ? target.taskEntries()
            : (int) Math.min(target.taskEntries(), Math.ceilDiv(share, FINE_TASKS));
    CsrStrategy csr = CsrStrategy.PLAIN;
    return switch (this) {
      case BASELINE -> new Recipe(csr, Schedule.STATIC, target);
      case PREFETCH ->
          new Recipe(
              csr.withPrefetch(
                  PrefetchProbe.distanceFor((long) survey.matrix().cols() * Double.BYTES)),
              Schedule.STATIC,
              target);
      case DELTAS -> new Recipe(csr.withIndexCode(IndexCode.DELTA8), Schedule.STATIC, target);
      case DYNAMIC ->
          new Recipe(csr, Schedule.DYNAMIC, target.divided(target.threads(), fine / 4 + 1));
      case UNROLLED ->
          new Recipe(target.ordered() ? csr : csr.withUnroll(), Schedule.STATIC, target);
      case DIRECT -> crew(new DirectStrategy(), target);
      case DIRECT_FINE -> crew(new DirectStrategy(), target.divided(target.threads(), fine));
      case DIRECT_ALONE -> crew(new DirectStrategy(), target.divided(1, target.taskEntries()));
      case TWO_PHASE -> crew(new TwoPhaseStrategy(), target);
      case BLOCKS_2 -> crew(new BlockStrategy(2, false), target);
      case BLOCKS_3 -> crew(new BlockStrategy(3, false), target);
      case BLOCKS_4 -> crew(new BlockStrategy(4, false), target);
      case MIRRORED_BLOCKS_2 -> crew(new BlockStrategy(2, true), target);
      case MIRRORED_BLOCKS_3 -> crew(new BlockStrategy(3, true), target);
      case MIRRORED_BLOCKS_4 -> crew(new BlockStrategy(4, true), target);
      case MIRRORED_DIAGONALS ->
          crew(new MirroredDiagonalStrategy(survey.diagonals().distances()), target);
    };
  }

  private static Recipe crew(Strategy strategy, Target target) {
    return new Recipe(strategy, Schedule.CREW, target);
  }

  /**
   * Returns whether the matrix has enough of the structure that this recipe looks for to try it.
   */
  public boolean isPlausible(ToDoubleFunction<Input> inputs) {
    Input structure =
        switch (this) {
          case BLOCKS_2, MIRRORED_BLOCKS_2 -> Input.BLOCKS_2;
          case BLOCKS_3, MIRRORED_BLOCKS_3 -> Input.BLOCKS_3;
          case BLOCKS_4, MIRRORED_BLOCKS_4 -> Input.BLOCKS_4;
          case MIRRORED_DIAGONALS -> Input.FULL_DIAGONALS;
          default -> null;
        };
    if (structure == null) {
      return this != TWO_PHASE || inputs.applyAsDouble(Input.L1_SCATTER) > 0;
    }
    boolean mirrored = compareTo(MIRRORED_BLOCKS_2) >= 0;
    return inputs.applyAsDouble(structure) >= 0.4
        && (!mirrored || inputs.applyAsDouble(Input.SYMMETRIC) > 0);
  }
}
