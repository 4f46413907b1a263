package org.sparsetune.internal.tune;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.format.Formats;
import org.sparsetune.internal.format.survey.Estimate;
import org.sparsetune.internal.format.survey.Facts;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.runtime.Machine;

/**
 * Predicts what each format would cost for one matrix, on one machine, over some calls.
 *
 * @param keepsNumbering whether the caller's vectors stay in the plan's numbering, and never move
 */
public record Forecaster(
    CostModel model,
    Facts facts,
    Machine machine,
    int threads,
    Precision precision,
    long calls,
    boolean keepsNumbering) {

  /** Probes take a tenth of a second, and seldom save more than half of the multiplies' time. */
  private static final double MIN_SECONDS_FOR_PROBES = 2;

  /** What keeping each row's order may be predicted to cost, for the sake of a measured choice. */
  private static final double MAX_PRICE_OF_ORDER = 1.05;

  /** A format's predicted times. */
  public record Forecast(Format format, double multiplySeconds, double totalSeconds) {}

  public Forecast forecast(Format format) {
    return forecast(format, encodingSeconds(format));
  }

  private Forecast forecast(Format format, double encoding) {
    double multiply = model.seconds(CostModel.multiplyTerms(format, estimate()));
    return new Forecast(format, multiply, encoding + calls * multiply);
  }

  private double encodingSeconds(Format format) {
    return model.seconds(CostModel.encodingTerms(format, estimate()));
  }

  private Estimate estimate() {
    Estimate estimate = new Estimate(facts, machine, threads, precision.bytes());
    return keepsNumbering ? estimate.withoutMoves() : estimate;
  }

  /**
   * Returns the candidates that could suit the matrix, the least total first. One whose encoding
   * alone takes longer than another's total is left out, so few calls need few features.
   */
  public List<Forecast> rank(Predicate<Format> allowed) {
    List<Forecast> ranking = new ArrayList<>();
    double least = Double.POSITIVE_INFINITY;
    for (Format format : Formats.ALL) {
      if (!format.isCandidate()) {
        continue;
      }
      double encoding = encodingSeconds(format);
      if ((ranking.isEmpty() || encoding < least)
          && format.isPlausible(facts)
          && allowed.test(format)) {
        Forecast forecast = forecast(format, encoding);
        int place = ranking.size();
        while (place > 0 && forecast.totalSeconds() < ranking.get(place - 1).totalSeconds()) {
          place--;
        }
        ranking.add(place, forecast);
        least = ranking.getFirst().totalSeconds();
      }
    }
    return ranking;
  }

  /**
   * Ranks for this forecaster's machine, which must be the same on every run. Where that leaves
   * several formats that give the same bits, and the calls repay it, a measured machine ranks
   * those.
   */
  public List<Forecast> rankWithSameBits(
      Predicate<Format> allowed, Predicate<Format> keepsRowOrder, Supplier<Machine> measured) {
    List<Forecast> ranking = rank(allowed);
    double least = ranking.getFirst().totalSeconds();
    if (least < MIN_SECONDS_FOR_PROBES) {
      return ranking;
    }
    List<Forecast> inOrder = rank(allowed.and(keepsRowOrder));
    return inOrder.size() < 2 || inOrder.getFirst().totalSeconds() > MAX_PRICE_OF_ORDER * least
        ? ranking
        : new Forecaster(model, facts, measured.get(), threads, precision, calls, keepsNumbering)
            .rank(allowed.and(keepsRowOrder));
  }
}
