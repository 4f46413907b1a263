package org.sparsetune.bench;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.stat.StatUtils;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.format.Formats;
import org.sparsetune.internal.format.slices.SliceFormat;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.format.twophase.TwoPhaseFormat;
import org.sparsetune.internal.runtime.Machine;
import org.sparsetune.internal.tune.CostModel;
import org.sparsetune.internal.tune.Forecaster;

/** Scores the cost model on families that it was not trained on, and prints that as Markdown. */
final class CostReport {
  private static final int FOLDS = 6;

  /** So many that only the multiply's speed counts. */
  private static final long CALLS = 1_000_000;

  private final List<Observation> data;
  private final IdentityHashMap<Observation, CostModel> heldOut = new IdentityHashMap<>();

  CostReport(List<Observation> data) {
    this.data = data;
    for (List<Observation> fold : Validation.folds(data, FOLDS)) {
      CostModel model = CostFit.train(Validation.unrelated(data, fold));
      fold.forEach(observation -> heldOut.put(observation, model));
    }
  }

  private Forecaster forecaster(Observation o, Machine machine) {
    return new Forecaster(
        requireNonNull(heldOut.get(o)), o, machine, o.threads(), Precision.DOUBLE, CALLS, false);
  }

  Forecaster.Forecast withProfile(Observation o) {
    return forecaster(o, o.machine()).rank(f -> o.seconds(f) > 0).getFirst();
  }

  private Forecaster.Forecast withoutProbes(Observation o) {
    return forecaster(o, o.typicalMachine()).rank(f -> o.seconds(f) > 0).getFirst();
  }

  private Forecaster.Forecast byDefault(Observation o) {
    List<Format> inOrder = List.of(SliceFormat.DIRECT_IN_ORDER, TwoPhaseFormat.TWO_PHASE_IN_ORDER);
    return forecaster(o, o.typicalMachine())
        .rankWithSameBits(f -> o.seconds(f) > 0, inOrder::contains, o::machine)
        .getFirst();
  }

  static double shareOfBest(Observation o, Format format) {
    double best =
        o.timedFormats().stream()
            .filter(Format::isCandidate)
            .mapToDouble(o::seconds)
            .min()
            .orElseThrow();
    return best / o.seconds(format);
  }

  void print() {
    System.out.println(
        "| Choice | Share of the best | Beyond the cache | Worst | Under 80% |\n|---|---|---|---|---|");
    row("with a saved profile", o -> withProfile(o).format());
    row("by default", o -> byDefault(o).format());
    row("without probes", o -> withoutProbes(o).format());
    Format single =
        Formats.ALL.stream()
            .filter(f -> f.isCandidate() && data.stream().allMatch(o -> o.seconds(f) > 0))
            .max(Comparator.comparingDouble(f -> mean(data, _ -> f)))
            .orElseThrow();
    row("always " + single.label().replace('_', ' '), _ -> single);
    System.out.printf(
        Locale.ROOT,
        "%nmedian error of the predicted time: %.0f%% with a profile, %.0f%% without%n%n",
        medianError(this::withProfile),
        medianError(this::withoutProbes));
  }

  private static double mean(List<Observation> some, Function<Observation, Format> choice) {
    return StatUtils.geometricMean(
        some.stream().mapToDouble(o -> shareOfBest(o, choice.apply(o))).toArray());
  }

  private void row(String name, Function<Observation, Format> choice) {
    double[] shares = data.stream().mapToDouble(o -> shareOfBest(o, choice.apply(o))).toArray();
    System.out.printf(
        Locale.ROOT,
        "| %s | %.1f%% | %.1f%% | %.0f%% | %d of %d |%n",
        name,
        100 * mean(data, choice),
        100
            * mean(
                data.stream().filter(o -> o.get(MatrixFeature.SIZE_OVER_LAST_LEVEL) >= 1).toList(),
                choice),
        100 * StatUtils.min(shares),
        DoubleStream.of(shares).filter(share -> share < 0.8).count(),
        shares.length);
  }

  private double medianError(Function<Observation, Forecaster.Forecast> choice) {
    double[] errors =
        data.stream()
            .mapToDouble(
                o ->
                    Math.abs(
                        choice.apply(o).multiplySeconds() / o.seconds(choice.apply(o).format())
                            - 1))
            .toArray();
    return 100 * StatUtils.percentile(errors, 50);
  }
}
