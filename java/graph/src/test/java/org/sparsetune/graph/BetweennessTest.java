package org.sparsetune.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.Backend;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;

@Timeout(120)
class BetweennessTest {
  private static CsrMatrix path(int vertices) {
    CsrMatrix.Builder edges = CsrMatrix.builder(vertices, vertices);
    IntStream.range(1, vertices).forEach(vertex -> edges.add(vertex - 1, vertex, 1));
    return edges.build();
  }

  @ParameterizedTest
  @CsvSource({"4, 17", "5, 65", "6, 193", "7, 641", "8, 1793", "12, 126977"})
  void aTorusHasItsClosedForm(int scale, double score) {
    int width = 1 << (scale / 2);
    int vertices = 1 << scale;
    CsrMatrix.Builder edges = CsrMatrix.builder(vertices, vertices);
    for (int v = 0; v < vertices; v++) {
      for (int w : new int[] {(v + width) % vertices, v - v % width + (v + 1) % width}) {
        edges.add(v, w, 1).add(w, v, 1);
      }
    }
    assertThat(DoubleStream.of(Betweenness.of(edges.build()).compute().scores()))
        .allMatch(found -> Math.abs(found / score - 1) < 1e-9);
  }

  /**
   * A chain of diamonds has 2^1500 paths, and a plain path of the same length joins it at the end.
   */
  @ParameterizedTest
  @EnumSource(names = {"NATIVE", "SCALAR"})
  void pathCountsDoNotOverflow(Backend backend) {
    int diamonds = 1500;
    int last = 3 * diamonds;
    int vertices = last + 2 * diamonds;
    CsrMatrix.Builder edges =
        CsrMatrix.builder(vertices, vertices).add(0, last + 1, 1).add(vertices - 1, last, 1);
    for (int top = 0; top < last; top += 3) {
      edges
          .add(top, top + 1, 1)
          .add(top, top + 2, 1)
          .add(top + 1, top + 3, 1)
          .add(top + 2, top + 3, 1);
    }
    IntStream.range(last + 2, vertices).forEach(vertex -> edges.add(vertex - 1, vertex, 1));
    double[] scores =
        Betweenness.of(edges.build())
            .sources(0)
            .options(Options.defaults().backend(backend))
            .compute()
            .scores();
    for (int vertex = 1; vertex < vertices; vertex++) {
      int after = vertex > last ? vertices - 1 - vertex : last - Math.ceilDiv(vertex, 3) * 3;
      double expected = vertex > last || vertex % 3 == 0 ? after : (after + 1) / 2.0;
      assertThat(scores[vertex]).as("vertex %d", vertex).isCloseTo(expected, within(1e-9));
    }
  }

  @Test
  void aHubOfManyEdgesCarriesEveryPath() {
    int leaves = 5000;
    CsrMatrix.Builder star = CsrMatrix.builder(leaves + 1, leaves + 1);
    IntStream.range(0, leaves).forEach(leaf -> star.add(leaf, leaves, 1));
    Centrality result = Betweenness.of(star.build()).undirected(true).normalised(true).compute();
    assertThat(result.scores()[leaves]).isCloseTo(1, within(1e-12));
    assertThat(Arrays.copyOf(result.scores(), leaves)).containsOnly(0);
    assertThat(result.edges()).isEqualTo(leaves);
  }

  @Test
  void samplesFollowTheirSeedAndAverageToTheExactScores() {
    Betweenness line = Betweenness.of(path(9));
    assertThat(line.sampled(100, 1).compute().scores())
        .containsExactly(0, 7, 12, 15, 16, 15, 12, 7, 0);
    assertThat(line.sampled(3, 5).compute().scores())
        .isEqualTo(line.sampled(3, 5).compute().scores());
    assertThat(
            IntStream.range(0, 400)
                .mapToDouble(seed -> line.sampled(3, seed).compute().scores()[4])
                .average()
                .orElseThrow())
        .isCloseTo(16, within(1.0));
  }

  @Test
  void everySampleOfAStarGivesItsCentreTheExactScore() {
    for (int n = 3; n < 12; n++) {
      CsrMatrix.Builder star = CsrMatrix.builder(n, n);
      IntStream.range(1, n).forEach(leaf -> star.add(0, leaf, 1));
      Betweenness settings = Betweenness.of(star.build()).undirected(true);
      for (int seed = 0; seed < 20; seed++) {
        Betweenness sample = settings.sampled(2 + seed % 3, seed);
        assertThat(sample.normalised(true).compute().scores()[0]).isBetween(1 - 1e-12, 1.0);
        assertThat(sample.compute().scores()[0]).isCloseTo((n - 1) * (n - 2) / 2.0, within(1e-9));
      }
    }
  }

  @Test
  void badInputIsRefusedAndAnInterruptCancels() {
    assertThatThrownBy(() -> Betweenness.of(CsrMatrix.builder(2, 3).build()))
        .hasMessageContaining("2 x 3");
    assertThatThrownBy(() -> Betweenness.of(path(3)).sources(1, 1))
        .hasMessageContaining("repeated");
    assertThatThrownBy(
            () ->
                Betweenness.of(path(3).withValues(new double[] {1, 0.5}))
                    .repeatedEdges(true)
                    .compute())
        .hasMessageContaining("0.5");
    assertThat(Betweenness.of(path(0)).compute().scores()).isEmpty();
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> Betweenness.of(path(99)).compute())
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  /** The benchmark's reference gives a mean of about 3,000 at this scale. */
  @Test
  void ssca2HasThePublishedMeanScore() {
    Ssca2 benchmark = new Ssca2(12, 1);
    Centrality result =
        benchmark.kernel4(benchmark.defaultSources(), Options.defaults(), _ -> {}).centrality();
    assertThat(result.sources()).isEqualTo(1024);
    assertThat(DoubleStream.of(result.scores()).average().orElseThrow())
        .isCloseTo(3002, within(300.0));
  }

  @Test
  void ofTwinEntriesTheShorterCounts() {
    CsrMatrix triangle =
        CsrMatrix.builder(3, 3)
            .add(0, 1, 1)
            .add(1, 2, 1)
            .add(0, 2, 9)
            .add(2, 0, 2)
            .add(1, 1, -1)
            .build();
    assertThat(Betweenness.of(triangle).weighted(true).undirected(true).compute().scores())
        .containsExactly(0, 0.5, 0);
    assertThat(Betweenness.of(triangle).weighted(true).bothWays(true).compute().scores())
        .containsExactly(0, 1, 0);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, -1, Double.NaN, Double.POSITIVE_INFINITY})
  void aWeightThatIsNoLengthIsRefused(double weight) {
    assertThatThrownBy(
            () ->
                Betweenness.of(path(3).withValues(new double[] {1, weight}))
                    .weighted(true)
                    .compute())
        .hasMessageContaining("(1, 2)");
  }

  /** A ring of 600, in which each vertex has one more edge to somewhere. */
  private static Betweenness smallWorld() {
    SplittableRandom random = new SplittableRandom(1);
    CsrMatrix.Builder edges = CsrMatrix.builder(600, 600);
    IntStream.range(0, 600)
        .forEach(v -> edges.add(v, (v + 1) % 600, 1).add(v, random.nextInt(v + 1), 1));
    return Betweenness.of(edges.build()).undirected(true);
  }

  private static double coverage(double[] estimates, double[] errors, double[] exact) {
    return IntStream.range(0, exact.length)
        .mapToDouble(i -> Math.abs(estimates[i] - exact[i]) <= errors[i] ? 1 : 0)
        .average()
        .orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void errorBarsHoldTheExactScoresAndAreNotIdle(boolean normalised) {
    Betweenness settings = smallWorld().normalised(normalised);
    Centrality exact = settings.closeness(true).edges(true).compute();
    assertThat(exact.errors()).containsOnly(0);
    double[] covered = new double[4];
    for (int seed = 0; seed < 20; seed++) {
      Centrality plain = settings.sampled(100, seed).compute();
      Centrality sample = settings.closeness(true).edges(true).sampled(100, seed).compute();
      assertThat(DoubleStream.of(plain.errors()).max().orElseThrow())
          .isLessThan(DoubleStream.of(exact.scores()).max().orElseThrow() / 2);
      assertThat(plain.errors()).containsExactly(sample.errors(), within(1e-6));
      covered[0] += coverage(sample.scores(), sample.errors(), exact.scores());
      covered[1] +=
          coverage(
              sample.closeness().values(), sample.closeness().errors(), exact.closeness().values());
      covered[2] +=
          coverage(
              sample.harmonic().values(), sample.harmonic().errors(), exact.harmonic().values());
      covered[3] +=
          coverage(
              ring(sample.edgeScores().values()),
              ring(sample.edgeScores().errors()),
              ring(exact.edgeScores().values()));
    }
    assertThat(DoubleStream.of(covered).map(sum -> sum / 20)).allMatch(share -> share > 0.9);
  }

  private static double[] ring(CsrMatrix scores) {
    return IntStream.range(1, scores.rows()).mapToDouble(v -> scores.get(v - 1, v)).toArray();
  }

  @Test
  void samplingGoesOnUntilTheErrorIsMet() {
    Centrality rough = smallWorld().sampledUntil(0.2, 1).compute();
    double highest = DoubleStream.of(rough.scores()).max().orElseThrow();
    assertThat(rough.isSampled()).isTrue();
    assertThat(DoubleStream.of(rough.errors()).max().orElseThrow())
        .isBetween(0.1 * highest, 0.2 * highest);

    Centrality fine = smallWorld().sampledUntil(1e-6, 1).compute();
    assertThat(fine.isSampled()).isFalse();
    assertThat(fine.scores()).containsExactly(smallWorld().compute().scores(), within(1e-6));
  }

  @Test
  void progressNeverFallsWhileTheSampleGrows() {
    List<Double> shares = new ArrayList<>();
    Centrality result = smallWorld().sampledUntil(0.05, 1).progress(shares::add).compute();
    assertThat(result.sources()).isGreaterThan(128);
    assertThat(shares).isSorted().endsWith(1.0);
  }
}
