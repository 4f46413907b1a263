package org.sparsetune.internal.tune;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.KernelChoice;
import org.sparsetune.internal.exec.Kernels;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.runtime.Machine;

/**
 * What the caller asks of tuning.
 *
 * @param keepsNumbering whether the vectors will stay in the plan's numbering
 * @param trained a model of the caller's, if it gave one
 * @param machine a saved profile, if the caller gave one
 * @param pinned the format of a saved recipe, if the caller gave one
 * @param precision of the vectors, and so of the stored values
 */
public record Settings(
    int threads,
    long expectedCalls,
    boolean keepsNumbering,
    boolean reproducible,
    Settings.Method method,
    @Nullable Model trained,
    @Nullable Machine machine,
    @Nullable Format pinned,
    KernelChoice choice,
    Precision precision) {
  /** How a recipe is chosen. The public {@code Selector} explains each. */
  public enum Method {
    FEATURES,
    TIMED,
    TREE,
    BAYES,
    PROFILER,
    BASELINE
  }

  public Settings {
    // Only sums in double precision are the same on every back end.
    choice = choice.in(reproducible && precision == Precision.FLOAT ? Precision.DOUBLE : precision);
  }

  /** A saved recipe is for one matrix, and not for its transpose. */
  Settings unpinned() {
    return new Settings(
        threads,
        expectedCalls,
        keepsNumbering,
        reproducible,
        method,
        trained,
        machine,
        null,
        choice,
        precision);
  }

  /** Returns those for a matrix of a solver's own, which it multiplies about so many times. */
  public static Settings of(Resources resources, long calls) {
    return new Settings(
        resources.threads(),
        calls,
        false,
        resources.reproducible(),
        Method.FEATURES,
        null,
        null,
        null,
        resources.choice(),
        Precision.DOUBLE);
  }

  /** The shipped model is read only now, since a solver may never tune its plan. */
  public Model model() {
    return trained == null ? Model.shipped() : trained.completedBy(Model.shipped());
  }

  public Kernels kernels() {
    return choice.kernels();
  }
}
