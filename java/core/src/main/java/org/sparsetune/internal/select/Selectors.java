package org.sparsetune.internal.select;

import org.sparsetune.Options;
import org.sparsetune.Selector;
import org.sparsetune.internal.backend.Engine;
import org.sparsetune.internal.backend.Recipe;
import org.sparsetune.internal.encode.CsrStrategy;
import org.sparsetune.internal.encode.Target;
import org.sparsetune.internal.format.Schedule;
import org.sparsetune.internal.matrix.CsrStorage;

/** Picks the selector that the options ask for. */
public final class Selectors {
  private Selectors() {}

  public static Selection select(CsrStorage matrix, Options options, Engine engine) {

    if (options.selector() == Selector.PROFILER) {
      Target target = Targets.of(matrix, options, engine, false);
      return Profile.measure(matrix, target, engine).selection(target);
    }
    Selection structural = StructureSelector.select(matrix, options, engine);
    if (options.selector() == Selector.BASELINE) {
      Recipe plain = new Recipe(CsrStrategy.PLAIN, Schedule.STATIC, structural.recipe().target());
      return new Selection(structural.bottleneck(), structural.evidence(), plain);
    }
    return structural;
  }
}
