package org.sparsetune.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.jgrapht.Graph;
import org.jgrapht.alg.scoring.BetweennessCentrality;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.graph.DirectedPseudograph;
import org.jgrapht.graph.Pseudograph;
import org.sparsetune.Backend;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;

class BetweennessProperties {
  /** Random graphs with hubs, self-loops, repeated edges and, when sparse, many components. */
  @Property(tries = 150, seed = "1")
  void equalsJGraphT(
      @ForAll @IntRange(min = 1, max = 150) int vertices,
      @ForAll @IntRange(max = 6) int degree,
      @ForAll boolean undirected,
      @ForAll boolean repeats,
      @ForAll boolean inJava,
      @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Graph<Integer, DefaultEdge> peer =
        undirected
            ? new Pseudograph<>(DefaultEdge.class)
            : new DirectedPseudograph<>(DefaultEdge.class);
    IntStream.range(0, vertices).forEach(peer::addVertex);
    CsrMatrix.Builder matrix = CsrMatrix.builder(vertices, vertices);
    for (int edge = 0; edge < degree * vertices; edge++) {
      int from = (int) (vertices * Math.pow(random.nextDouble(), 1 + (int) (seed & 7)));
      int to = random.nextInt(vertices);
      boolean swaps = undirected && repeats && from < to;
      matrix.add(swaps ? to : from, swaps ? from : to, repeats ? 1 : edge % 3 - 1.5);
      if (repeats || !peer.containsEdge(from, to)) {
        peer.addEdge(from, to);
      }
    }
    Map<Integer, Double> expected = new BetweennessCentrality<>(peer).getScores();
    Options options = Options.defaults().backend(inJava ? Backend.SCALAR : Backend.NATIVE);
    double[] scores =
        Betweenness.of(matrix.build())
            .undirected(undirected)
            .repeatedEdges(repeats)
            .options(options)
            .compute()
            .scores();
    assertThat(scores)
        .containsExactly(
            IntStream.range(0, vertices).mapToDouble(expected::get).toArray(), within(1e-9));
  }

  /** Lengths are tenths, whose sums tie only up to rounding. Sparse graphs have trees and twins. */
  @Property(tries = 300, seed = "1")
  void eachScoreEqualsItsDefinition(
      @ForAll @IntRange(min = 1, max = 30) int vertices,
      @ForAll @IntRange(max = 12) int halfDegree,
      @ForAll boolean undirected,
      @ForAll boolean weighted,
      @ForAll boolean inJava,
      @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int[][] counts = new int[vertices][vertices];
    long[][] tenths = new long[vertices][vertices];
    CsrMatrix.Builder edges = CsrMatrix.builder(vertices, vertices);
    CsrMatrix.Builder lengths = CsrMatrix.builder(vertices, vertices);
    for (int edge = 0; edge < halfDegree * vertices / 4; edge++) {
      int from = random.nextInt(vertices);
      int to = (int) (vertices * Math.pow(random.nextDouble(), 3));
      if (counts[from][to] == 0) {
        counts[from][to] = random.nextInt(8) == 0 ? 2 : 1;
        tenths[from][to] = weighted ? random.nextInt(1, 5) : 10;
        edges.add(from, to, counts[from][to]);
        lengths.add(from, to, tenths[from][to] * 0.1);
        if (undirected) {
          counts[to][from] = counts[from][to];
          tenths[to][from] = tenths[from][to];
        }
      }
    }
    Betweenness hops =
        Betweenness.of(edges.build())
            .undirected(undirected)
            .repeatedEdges(true)
            .options(Options.defaults().backend(inJava ? Backend.SCALAR : Backend.NATIVE));
    Betweenness settings = weighted ? hops.lengths(lengths.build()) : hops;
    double[] folded = settings.compute().scores();
    Centrality all = settings.edges(true).closeness(true).compute();
    Centrality normalised = settings.closeness(true).normalised(true).compute();

    Definitions expected = new Definitions(counts, tenths);
    for (int v = 0; v < vertices; v++) {
      double harmonic = expected.distancesTo(v).map(d -> 10 / d).sum();
      double farness = expected.distancesTo(v).average().orElse(Double.NaN) / 10;
      double betweenness = expected.betweenness(v) / (undirected ? 2 : 1);
      assertThat(
              new double[] {
                folded[v],
                all.scores()[v],
                all.harmonic().values()[v],
                normalised.harmonic().values()[v] * (vertices - 1)
              })
          .containsExactly(
              new double[] {betweenness, betweenness, harmonic, harmonic}, within(1e-9));
      assertThat(1 / normalised.closeness().values()[v]).isCloseTo(farness, within(1e-9));
      double share = expected.distancesTo(v).count() / Math.max(1, vertices - 1.0);
      double scaled = share == 0 ? 0 : share / farness;
      assertThat(normalised.scaledCloseness().values()[v]).isCloseTo(scaled, within(1e-9));
      assertThat(all.scaledCloseness().values()[v] * (vertices - 1))
          .isCloseTo(scaled, within(1e-9));
      assertThat(1 / all.closeness().values()[v])
          .isCloseTo(farness * (double) expected.distancesTo(v).count(), within(1e-9));
      for (int w = 0; w < vertices; w++) {
        assertThat(all.edgeScores().values().get(v, w))
            .isCloseTo(v == w || counts[v][w] == 0 ? 0 : expected.betweenness(v, w), within(1e-9));
      }
    }
  }
}
