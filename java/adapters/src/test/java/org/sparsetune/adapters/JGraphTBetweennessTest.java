package org.sparsetune.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.SplittableRandom;
import org.jgrapht.Graph;
import org.jgrapht.Graphs;
import org.jgrapht.alg.scoring.BetweennessCentrality;
import org.jgrapht.generate.NamedGraphGenerator;
import org.jgrapht.graph.AsWeightedGraph;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.graph.DefaultWeightedEdge;
import org.jgrapht.graph.DirectedWeightedPseudograph;
import org.jgrapht.graph.SimpleGraph;
import org.jgrapht.graph.WeightedPseudograph;
import org.jgrapht.util.SupplierUtil;
import org.junit.jupiter.api.Test;

class JGraphTBetweennessTest {
  private final Graph<Integer, DefaultEdge> club =
      new SimpleGraph<>(
          SupplierUtil.createIntegerSupplier(), SupplierUtil.DEFAULT_EDGE_SUPPLIER, false);

  JGraphTBetweennessTest() {
    new NamedGraphGenerator<Integer, DefaultEdge>().generateZacharyKarateClubGraph(club);
  }

  @Test
  void givesJGraphTsOwnScores() {
    JGraphTBetweenness<Integer> ours = new JGraphTBetweenness<>(club);
    assertThat(ours.getScores()).hasSize(34);
    new BetweennessCentrality<>(club)
        .getScores()
        .forEach(
            (member, score) ->
                assertThat(ours.getVertexScore(member)).isCloseTo(score, within(1e-9)));
  }

  @Test
  void hasJGraphTsWeightsAndNormalisation() {
    for (Graph<Integer, DefaultWeightedEdge> graph :
        List.<Graph<Integer, DefaultWeightedEdge>>of(
            new WeightedPseudograph<>(DefaultWeightedEdge.class),
            new DirectedWeightedPseudograph<>(DefaultWeightedEdge.class))) {
      SplittableRandom random = new SplittableRandom(1);
      for (int edge = 0; edge < 150; edge++) {
        Graphs.addEdgeWithVertices(
            graph, random.nextInt(30), random.nextInt(30), 1 + random.nextInt(3));
      }
      JGraphTBetweenness<Integer> ours = new JGraphTBetweenness<>(graph, true);
      new BetweennessCentrality<>(graph, true)
          .getScores()
          .forEach(
              (vertex, score) ->
                  assertThat(ours.getVertexScore(vertex)).isCloseTo(score, within(1e-12)));
    }
  }

  @Test
  void refusesWeightsThatAreNoLengths() {
    for (double weight : new double[] {0, -1, Double.NaN, Double.POSITIVE_INFINITY}) {
      Graph<Integer, DefaultEdge> alike = new AsWeightedGraph<>(club, _ -> weight, false, false);
      assertThatThrownBy(() -> new JGraphTBetweenness<>(alike)).hasMessageContaining("above 0");
    }
  }
}
