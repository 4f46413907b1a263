package org.sparsetune;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.tune.SavedRecipe;
import org.sparsetune.internal.tune.Settings;
import org.sparsetune.internal.tune.TunedOperator;

/** Settings for {@link Plan#tune(CsrMatrix, Options)}. Each setter returns a changed copy. */
public final class Options {
  private static final int MAX_THREADS = 4096;
  private static final long SOLVER_CALLS = 500;

  /** The settings, which only a setter changes, and only in a copy that nobody else has yet. */
  private static final class Values implements Cloneable {
    int threads = defaultThreads();
    long expectedCalls = SOLVER_CALLS;
    Backend backend = Backend.AUTO;
    boolean keepsNumbering;
    boolean reproducible;
    Selector selector = Selector.FEATURES;
    @Nullable SelectorModel model;
    @Nullable MachineProfile profile;
    @Nullable Format recipe;

    Values copy() {
      try {
        return (Values) clone();
      } catch (CloneNotSupportedException e) {
        throw new AssertionError(e);
      }
    }
  }

  private final Values values;

  private Options(Values values) {
    this.values = values;
  }

  /** Returns the processors that the JVM may use. */
  static int defaultThreads() {
    return Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors());
  }

  /** Returns options for a solver's few hundred calls, on all processors that the JVM may use. */
  public static Options defaults() {
    return new Options(new Values());
  }

  /**
   * Sets the most threads that a multiply uses, the caller's included. Small matrices use fewer.
   */
  public Options threads(int count) {
    if (count < 1 || count > MAX_THREADS) {
      throw new IllegalArgumentException(
          "threads must be in 1..%d, but is %d".formatted(MAX_THREADS, count));
    }
    Values changed = values.copy();
    changed.threads = count;
    return new Options(changed);
  }

  public int threads() {
    return values.threads;
  }

  /**
   * Sets how many multiplies the plan will do, and so how much tuning is worth. For a few calls,
   * the plan runs CSR at once.
   */
  public Options expectedCalls(long calls) {
    if (calls < 1) {
      throw new IllegalArgumentException("expectedCalls must be at least 1, but is " + calls);
    }
    Values changed = values.copy();
    changed.expectedCalls = calls;
    return new Options(changed);
  }

  public long expectedCalls() {
    return values.expectedCalls;
  }

  /**
   * Says whether the vectors will stay in the plan's own numbering, as they do in {@link
   * Plan#renumbered} and in the solvers. Tuning then does not count the cost of moving them, and
   * renumbers more readily. The default is false, but the automatic solver always says so.
   */
  public Options keepsNumbering(boolean keeps) {
    Values changed = values.copy();
    changed.keepsNumbering = keeps;
    return new Options(changed);
  }

  public boolean keepsNumbering() {
    return values.keepsNumbering;
  }

  public Options backend(Backend wanted) {
    Values changed = values.copy();
    changed.backend = requireNonNull(wanted, "backend");
    return new Options(changed);
  }

  public Backend backend() {
    return values.backend;
  }

  /**
   * Asks for the same bits on every machine, thread count and back end: each row is summed from
   * left to right, with no fused multiply-add.
   */
  public Options reproducible(boolean everywhere) {
    Values changed = values.copy();
    changed.reproducible = everywhere;
    return new Options(changed);
  }

  public boolean reproducible() {
    return values.reproducible;
  }

  public Options selector(Selector wanted) {
    Values changed = values.copy();
    changed.selector = requireNonNull(wanted, "selector");
    return new Options(changed);
  }

  public Selector selector() {
    return values.selector;
  }

  /** Sets the model by which tuning predicts times and names the bottleneck. */
  public Options model(SelectorModel trained) {
    Values changed = values.copy();
    changed.model = requireNonNull(trained, "model");
    return new Options(changed);
  }

  public SelectorModel model() {
    return values.model == null ? SelectorModel.shipped() : values.model;
  }

  /**
   * Has tuning choose for a measured machine. The same profile gives the same bits on every run.
   */
  public Options profile(MachineProfile measured) {
    Values changed = values.copy();
    changed.profile = requireNonNull(measured, "profile");
    return new Options(changed);
  }

  public Optional<MachineProfile> profile() {
    return Optional.ofNullable(values.profile);
  }

  /**
   * Pins a recipe that {@link Plan#savedRecipe} wrote, in place of any selector's choice.
   *
   * @throws IllegalArgumentException if the text is not a recipe
   */
  public Options recipe(String saved) {
    Values changed = values.copy();
    changed.recipe = SavedRecipe.parse(requireNonNull(saved, "recipe"));
    return new Options(changed);
  }

  public Optional<String> recipe() {
    return Optional.ofNullable(values.recipe).map(SavedRecipe::write);
  }

  /**
   * Returns a solver's matrix, which is tuned at its first multiply. A saved recipe is tried now.
   */
  TunedOperator onDemand(AnyCsr matrix) {
    Precision precision = matrix.parts() == 1 ? Precision.DOUBLE : Precision.COMPLEX;
    return values.recipe != null
        ? TunedOperator.of(matrix, settings(precision))
        : TunedOperator.onDemand(matrix, keepsNumbering(true).settings(precision));
  }

  Settings settings(Precision precision) {
    return new Settings(
        values.threads,
        values.expectedCalls,
        values.keepsNumbering,
        values.reproducible,
        Settings.Method.valueOf(values.selector.name()),
        values.model == null ? null : values.model.model,
        values.profile == null ? null : values.profile.machine,
        values.recipe,
        values.backend.choose(),
        precision);
  }

  @Override
  public String toString() {
    return "Options[threads=%d, expectedCalls=%d, backend=%s, reproducible=%s, selector=%s]"
        .formatted(threads(), expectedCalls(), backend(), reproducible(), selector());
  }
}
