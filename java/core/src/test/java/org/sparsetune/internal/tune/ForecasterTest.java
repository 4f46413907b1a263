package org.sparsetune.internal.tune;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sparsetune.SelectorModel;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.format.renumbered.RenumberedFormat;
import org.sparsetune.internal.format.slices.SliceFormat;
import org.sparsetune.internal.format.survey.Facts;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.twophase.TwoPhaseFormat;
import org.sparsetune.internal.runtime.Caches;
import org.sparsetune.internal.runtime.Machine;
import org.sparsetune.internal.runtime.Machine.Quantity;

/** The shipped cost model, on matrices whose best format is beyond doubt. */
class ForecasterTest {
  private static final CostModel MODEL = Model.parse(SelectorModel.shipped().toString()).costs();
  private static final Caches CACHES = new Caches(32 << 10, 1 << 20, 32 << 20, 2, 64, true);
  private static final Machine TYPICAL = Machine.typical(CACHES);
  private static final String SCATTERED =
      "l1_scatter=1 l2_scatter=1 far_scatter=1 bandwidth_mean_over_l1=200";
  private static final List<Format> IN_ORDER =
      List.of(SliceFormat.DIRECT_IN_ORDER, TwoPhaseFormat.TWO_PHASE_IN_ORDER);

  private static Facts facts(double rows, double rowMean, String others) {
    double bytes = rows * (12 * rowMean + 24);
    Map<String, Double> values = new HashMap<>();
    values.putAll(
        Map.of("rows", rows, "cols", rows, "nonzeros", rows * rowMean, "row_mean", rowMean));
    values.putAll(
        Map.of(
            "size_over_l2",
            bytes / 2 / CACHES.l2Bytes(),
            "x_over_l2",
            8 * rows / CACHES.l2Bytes()));
    values.putAll(
        Map.of(
            "size_over_last_level",
            bytes / CACHES.lastLevelBytes(),
            "clustering",
            1.0,
            "gathered_share",
            1.0,
            "share_skew",
            1.0,
            "growth",
            8.0));
    for (String fact : others.split(" ", -1)) {
      values.put(fact.split("=", -1)[0], Double.valueOf(fact.split("=", -1)[1]));
    }
    return feature -> values.getOrDefault(feature.label(), 0.0);
  }

  private static Forecaster forecaster(Facts facts, Machine machine, long calls) {
    return new Forecaster(MODEL, facts, machine, 2, Precision.DOUBLE, calls, false);
  }

  private static Machine withCache(double bytes) {
    Map<Quantity, Double> values = new EnumMap<>(TYPICAL.values());
    values.put(Quantity.CACHE_BYTES, bytes);
    return new Machine(values);
  }

  @ParameterizedTest
  @CsvSource({
    "1e6, 15, 1, symmetric=1, IN_PLACE",
    "1e6, 15, 500, symmetric=0, DIRECT",
    "1e6, 15, 500, symmetric=1, MIRRORED_ROWS",
    "1e6, 45, 500, clustering=0.3 blocks_3=1, BLOCKS_3",
    "1e6, 45, 500, clustering=0.3 blocks_3=1 symmetric=1, MIRRORED_BLOCKS_3",
    "1e6, 27, 500, gathered_share=0 full_diagonals=0.96 symmetric=1, MIRRORED_DIAGONALS",
    "1e6, 7, 500, gathered_share=0 full_diagonals=0.85 symmetric=1 few_values=1, DIRECT",
    "2e7, 8, 500, " + SCATTERED + ", TWO_PHASE",
    "2e6, 15, 500, " + SCATTERED + " growth=2 symmetric=1, RENUMBERED_MIRRORED_ROWS"
  })
  void structureAndCallsChooseTheFormat(
      double rows, double rowMean, long calls, String others, String expected) {
    Forecaster forecaster = forecaster(facts(rows, rowMean, others), TYPICAL, calls);
    assertThat(forecaster.rank(_ -> true).getFirst().format().name()).startsWith(expected);
  }

  @ParameterizedTest
  @CsvSource({"2e6, TWO_PHASE_IN_ORDER", "1e9, DIRECT_IN_ORDER"})
  void theMeasuredCacheChoosesAmongFormatsWithTheSameBits(double cacheBytes, String expected) {
    List<Forecaster.Forecast> ranking =
        forecaster(facts(2e6, 8, SCATTERED), TYPICAL, 500)
            .rankWithSameBits(_ -> true, IN_ORDER::contains, () -> withCache(cacheBytes));
    assertThat(ranking.getFirst().format().name()).isEqualTo(expected);
  }

  @Test
  void onlyACallerThatMovesItsVectorsIsChargedForThat() {
    Facts mesh = facts(1e6, 7, SCATTERED + " growth=2");
    Forecaster moving = forecaster(mesh, TYPICAL, 500);
    Forecaster keeping = new Forecaster(MODEL, mesh, TYPICAL, 2, Precision.DOUBLE, 500, true);
    Format renumbered = new RenumberedFormat(SliceFormat.DIRECT);
    assertThat(keeping.forecast(renumbered).multiplySeconds())
        .isLessThan(moving.forecast(renumbered).multiplySeconds());
    assertThat(keeping.forecast(SliceFormat.DIRECT)).isEqualTo(moving.forecast(SliceFormat.DIRECT));
  }

  @Test
  void nothingIsProbedForASmallJobOrAChoiceThatChangesBits() {
    for (Forecaster forecaster :
        List.of(
            forecaster(facts(2e6, 8, SCATTERED), TYPICAL, 30),
            forecaster(facts(2e6, 15, SCATTERED + " growth=2 symmetric=1"), TYPICAL, 5000))) {
      assertThat(
              forecaster.rankWithSameBits(
                  _ -> true,
                  IN_ORDER::contains,
                  () -> {
                    throw new AssertionError("probed");
                  }))
          .isEqualTo(forecaster.rank(_ -> true));
    }
  }
}
