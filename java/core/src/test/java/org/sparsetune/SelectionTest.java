package org.sparsetune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.sparsetune.internal.runtime.Caches;
import org.sparsetune.internal.runtime.Machine;

/** Profiles, saved recipes and the selectors, as users see them. */
class SelectionTest {
  private static final Example STENCIL =
      Examples.make(Examples.Shape.STENCIL, Examples.Values.DOUBLES, 4);
  private static final String PROFILE = Machine.typical(Caches.current()).toString();

  private static void assertMultiplies(Plan plan) {
    double[] x = Examples.wholeVector(STENCIL.cols(), 1);
    double[] y = new double[STENCIL.rows()];
    plan.multiply(x, y);
    assertThat(y).isEqualTo(STENCIL.times(x));
  }

  @ParameterizedTest
  @EnumSource
  void eachSelectorsRecipeCanBePinned(Selector selector) {
    try (Plan plan = Plan.tune(STENCIL.matrix(), Options.defaults().selector(selector));
        Plan pinned =
            Plan.tune(
                STENCIL.matrix(),
                Options.defaults()
                    .expectedCalls(1)
                    .recipe("\uFEFF" + plan.savedRecipe() + "\r\n"))) {
      assertMultiplies(plan);
      assertMultiplies(pinned);
      assertThat(pinned.explanation().recipe()).isEqualTo(plan.explanation().recipe());
    }
  }

  /** Users have stored these names. */
  @Test
  void everyNameOfRecipeFormatOneStillLoads() {
    List<String> names =
        new ArrayList<>(
            List.of(
                "in_place baseline prefetch deltas dynamic guided auto unrolled direct direct_fine direct_in_order direct_alone"
                    .split(" ", -1)));
    names.addAll(
        List.of("mirrored_diagonals", "two_phase", "two_phase_in_order", "renumbered_direct"));
    for (String name :
        "mirrored_rows blocks_2 blocks_3 blocks_4 mirrored_blocks_2 mirrored_blocks_3 mirrored_blocks_4"
            .split(" ", -1)) {
      names.addAll(List.of(name, "renumbered_" + name));
    }
    for (String name : names) {
      assertThat(Options.defaults().recipe("sparsetune-recipe 1 " + name).recipe())
          .contains("sparsetune-recipe 1 " + name);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "direct, expected 'sparsetune-recipe 1'",
    "sparsetune-recipe 2 direct, later version",
    "sparsetune-recipe 1 fast, 'fast' is none of",
    "# nothing, one line",
    "sparsetune-recipe 1 mirrored_rows, in a reproducible plan"
  })
  void aBadRecipeNamesTheCause(String text, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> Plan.tune(STENCIL.matrix(), Options.defaults().reproducible(true).recipe(text)))
        .withMessageContaining(message);
  }

  @Test
  void aMeasuredProfileReadsBackAsPeopleSaveIt() {
    MachineProfile measured = MachineProfile.measure();
    String edited =
        "\uFEFF# mine\n" + measured.toString().toUpperCase(Locale.ROOT).replace("\n", " \r\n\r\n");
    assertThat(MachineProfile.parse(edited)).hasToString(measured.toString());
    assertThat(measured.cacheBytes()).isBetween(1L, Hardware.current().lastLevelBytes());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "fork_seconds | # fork_seconds | lacks fork_seconds",
        "fork_seconds | gather_seconds | given twice",
        "1.7E10 | 1,7E10 | line 5",
        "1.7E10 | 0 | above 0"
      })
  void aBadProfileNamesTheCause(String good, String bad, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> MachineProfile.parse(PROFILE.replace(good, bad)))
        .withMessageContaining(message);
  }

  @Test
  void aSavedProfileChangesTheChoice() {
    try (CsrMatrix band = Examples.band(3000, 10)) {
      Function<String, Integer> threads =
          fork -> {
            MachineProfile profile =
                MachineProfile.parse(PROFILE.replaceAll("fork_seconds.*", "fork_seconds " + fork));
            try (Plan plan = Plan.tune(band, Options.defaults().threads(2).profile(profile))) {
              return plan.explanation().threads();
            }
          };
      assertThat(threads.apply("1e-9")).isEqualTo(2);
      assertThat(threads.apply("1e-3")).isEqualTo(1);
    }
  }
}
