package org.sparsetune.internal.tune;

import java.util.List;
import org.sparsetune.internal.exec.Kernels;
import org.sparsetune.internal.format.csr.CsrFormat;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.Facts;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.runtime.Caches;
import org.sparsetune.internal.runtime.Machine;

/** Chooses a recipe for one matrix, by the method that the settings ask for. */
public final class Selectors {
  /** The Java kernels check every index, and take about this many times as long for a gather. */
  private static final double JAVA_SLOWDOWN = 2.5;

  private final Settings settings;
  private final Survey survey;
  private final Forecaster forecaster;

  private Selectors(AnyCsr matrix, Settings settings) {
    this.settings = settings;
    survey = Survey.of(matrix, settings);
    Machine saved = settings.machine();
    Machine machine =
        saved != null ? saved : Machine.typical(Caches.current(), survey.target().threads());
    forecaster =
        new Forecaster(
            settings.model().costs(),
            survey.target().inC() ? survey.sample() : withoutCorrections(survey.sample()),
            survey.target().inC() ? machine : machine.slowedBy(JAVA_SLOWDOWN),
            survey.target().threads(),
            settings.precision(),
            settings.expectedCalls(),
            // Sums in the order of the rows do not let a caller work in another numbering.
            settings.keepsNumbering() && !settings.reproducible());
  }

  private static Facts withoutCorrections(Facts facts) {
    return feature -> feature == MatrixFeature.NEARLY_SYMMETRIC ? 0 : facts.get(feature);
  }

  public static Selection select(AnyCsr matrix, Settings settings) {
    return new Selectors(matrix, settings).select();
  }

  private Selection select() {
    Format pinned = settings.pinned();
    if (pinned != null) {
      if (!survey.allows(pinned)) {
        throw new IllegalArgumentException(
            "the recipe %s cannot be used for this matrix on the %s back end%s"
                .formatted(
                    pinned.label(),
                    settings.kernels().kind(),
                    settings.reproducible() ? ", in a reproducible plan" : ""));
      }
      return selection(byTree(), pinned, false);
    }
    return switch (settings.method()) {
      case FEATURES -> selection(ranking(), false);
      case TIMED -> selection(timed(forecaster.rank(survey::allows)), true);
      case TREE -> remedy(byTree());
      case BAYES -> remedy(settings.model().bayes().classify(survey.sample()));
      case PROFILER -> byProfiler();
      case BASELINE -> selection(byTree(), CsrFormat.BASELINE, false);
    };
  }

  private Diagnosis byTree() {
    return settings.model().tree().classify(survey.sample());
  }

  private List<Forecaster.Forecast> ranking() {
    if (settings.machine() != null || settings.kernels().kind() != Kernels.Kind.NATIVE) {
      return forecaster.rank(survey::allows);
    }
    return forecaster.rankWithSameBits(survey::allows, survey::keepsRowOrder, MachineProbe::once);
  }

  /** Moves the fastest to the front. */
  private List<Forecaster.Forecast> timed(List<Forecaster.Forecast> ranking) {
    List<Format> formats = ranking.stream().map(Forecaster.Forecast::format).toList();
    ranking.addFirst(
        ranking.remove(formats.indexOf(TimedChoice.fastest(survey, formats, settings.kernels()))));
    return ranking;
  }

  private Selection byProfiler() {
    Diagnosis diagnosis =
        Profile.measure(survey.sample().values(), survey.target(), settings.kernels()).diagnosis();
    return selection(
        diagnosis,
        diagnosis.bottleneck() == BottleneckClass.IMBALANCE
            ? TimedChoice.fastest(survey, CsrFormat.SCHEDULES, settings.kernels())
            : CsrFormat.remedy(diagnosis.bottleneck()),
        true);
  }

  private Selection remedy(Diagnosis diagnosis) {
    return selection(diagnosis, CsrFormat.remedy(diagnosis.bottleneck()), false);
  }

  private Selection selection(Diagnosis diagnosis, Format format, boolean timed) {
    return new Selection(
        diagnosis,
        survey.recipe(format),
        forecaster.forecast(format),
        null,
        baselineSeconds(),
        timed);
  }

  private Selection selection(List<Forecaster.Forecast> ranking, boolean timed) {
    Recipe recipe = survey.recipe(ranking.getFirst().format());
    Forecaster.Forecast runnerUp = null;
    for (int i = 1; i < ranking.size() && runnerUp == null; i++) {
      Recipe other = survey.recipe(ranking.get(i).format());
      boolean differs =
          other.renumbered() != recipe.renumbered()
              || !other.strategy().label().equals(recipe.strategy().label());
      runnerUp = differs ? ranking.get(i) : null;
    }
    return new Selection(byTree(), recipe, ranking.getFirst(), runnerUp, baselineSeconds(), timed);
  }

  private double baselineSeconds() {
    return forecaster.forecast(CsrFormat.BASELINE).multiplySeconds();
  }
}
