package org.sparsetune.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import org.jgrapht.Graph;
import org.jgrapht.alg.scoring.BetweennessCentrality;
import org.jgrapht.generate.NamedGraphGenerator;
import org.jgrapht.graph.AsWeightedGraph;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.graph.SimpleGraph;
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
  void refusesWeightsThatWouldChangeThePaths() {
    Graph<Integer, DefaultEdge> weighted =
        new AsWeightedGraph<>(club, edge -> 1.0 + club.getEdgeSource(edge), false, false);
    assertThatThrownBy(() -> new JGraphTBetweenness<>(weighted)).hasMessageContaining("one weight");
    for (double weight : new double[] {0, -1, Double.NaN, Double.POSITIVE_INFINITY}) {
      Graph<Integer, DefaultEdge> alike = new AsWeightedGraph<>(club, _ -> weight, false, false);
      assertThatThrownBy(() -> new JGraphTBetweenness<>(alike)).hasMessageContaining("above 0");
    }
  }
}
