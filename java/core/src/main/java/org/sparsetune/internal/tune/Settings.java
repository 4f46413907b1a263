package org.sparsetune.internal.tune;

import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.KernelChoice;
import org.sparsetune.internal.exec.Kernels;

/**
 * What the caller asks of tuning.
 *
 * @param precision of the vectors, and so of the stored values
 */
public record Settings(
    int threads,
    long expectedCalls,
    boolean reproducible,
    Settings.Method method,
    Model model,
    KernelChoice choice,
    Precision precision) {
  /** How a recipe is chosen. The public {@code Selector} explains each. */
  public enum Method {
    FEATURES,
    PROFILER,
    BASELINE
  }

  public Settings {
    // Only sums in double precision are the same on every back end.
    choice = choice.in(reproducible ? Precision.DOUBLE : precision);
  }

  public Kernels kernels() {
    return choice.kernels();
  }
}
