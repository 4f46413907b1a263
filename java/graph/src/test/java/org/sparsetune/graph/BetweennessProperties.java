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
}
