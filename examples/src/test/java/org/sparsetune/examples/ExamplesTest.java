package org.sparsetune.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.CsrMatrix;

class ExamplesTest {
  @ParameterizedTest
  @ValueSource(
      classes = {
        CoolingPlate.class,
        VibratingBeam.class,
        DampedRod.class,
        PageRank.class,
        RidgeRegression.class
      })
  void runsAndPrintsItsTable(Class<?> example) throws ReflectiveOperationException {
    PrintStream out = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
    try {
      example.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    } finally {
      System.setOut(out);
    }
    assertThat(printed.toString(StandardCharsets.UTF_8).lines())
        .hasSizeGreaterThan(5)
        .noneMatch(line -> line.contains("NaN"));
  }

  @Test
  void thePlateCoolsAsFouriersSeriesSays() {
    double decay = CoolingPlate.DIFFUSIVITY * Math.pow(Math.PI / CoolingPlate.WIDTH_METRES, 2) * 60;
    double share = 4 / Math.PI * (Math.exp(-decay) - Math.exp(-9 * decay) / 3);
    assertThat(CoolingPlate.cool(39, 60, 200))
        .isCloseTo(CoolingPlate.START_CELSIUS * share * share, withinPercentage(0.2));
  }

  @Test
  void theBeamHasEulersFrequencies() {
    double[] roots = {1.875104068711961, 4.694091132974175, 7.854757438237613};
    double speed = Math.sqrt(VibratingBeam.RIGIDITY / VibratingBeam.KILOGRAMS_PER_METRE);
    double[] hertz = VibratingBeam.hertz(VibratingBeam.modes(200, 3));
    for (int mode = 0; mode < roots.length; mode++) {
      double exact = Math.pow(roots[mode] / VibratingBeam.LENGTH_METRES, 2) * speed / (2 * Math.PI);
      assertThat(hertz[mode]).isCloseTo(exact, withinPercentage(1e-3));
    }
  }

  /** Mode n has the frequency (2n - 1) times the first, and half of the rod's mass. */
  @Test
  void theRodRespondsAsTheSumOfItsModes() {
    double mass = DampedRod.KILOGRAMS_PER_METRE * DampedRod.LENGTH_METRES;
    double first = Math.PI / 2 * Math.sqrt(DampedRod.NEWTONS / (mass * DampedRod.LENGTH_METRES));
    double[] multiples = {0, 0.5, 0.99, 1, 1.01, 2, 3, 4.5, 5};
    double[] hertz = Arrays.stream(multiples).map(each -> each * first / (2 * Math.PI)).toArray();
    double[][] found = DampedRod.sweep(2000, hertz);
    for (int step = 0; step < multiples.length; step++) {
      double[] expected = new double[2];
      for (double odd = 1; odd < 2e6; odd += 2) {
        double re = first * first * (odd * odd - multiples[step] * multiples[step]);
        double im = first * first * odd * odd * DampedRod.LOSS;
        expected[0] += 2 / mass * re / (re * re + im * im);
        expected[1] -= 2 / mass * im / (re * re + im * im);
      }
      assertThat(found[step])
          .containsExactly(expected, within(1e-3 * Math.hypot(expected[0], expected[1])));
    }
  }

  @Test
  void pageRankMatchesTheClosedForm() {
    // Page 0 links to page 1, which links nowhere: r0 = (1 - 0.85 r0) / 2.
    double[] rank = PageRank.rank(CsrMatrix.builder(2, 2).add(0, 1, 3).build());
    assertThat(rank).containsExactly(new double[] {1 / 2.85, 1.85 / 2.85}, within(1e-9));
  }

  @Test
  void ridgeRegressionFindsTheDampingOfTheTheory() {
    assertThat(RidgeRegression.chooseDamping()).isEqualTo(RidgeRegression.NOISE);
  }
}
