package org.sparsetune.layout.internal.emit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Node;

/** Unrolls short inner loops, such as a filter's, so that the long one around them is innermost. */
final class Unrolling {
  private static final int MOST_TRIPS = 8;
  private static final int MOST_NODES = 64;

  private Unrolling() {}

  static List<Node> of(List<Node> nodes) {
    List<Node> result = new ArrayList<>();
    for (Node given : nodes) {
      Node node = given.mapBodies(Unrolling::of);
      if (node instanceof Loop loop && isShort(loop)) {
        for (long trip = 0; trip < loop.trips().constant(); trip++) {
          Affine value = loop.descending() ? loop.last().plus(-trip) : loop.first().plus(trip);
          result.addAll(Node.with(loop.body(), Map.of(loop.variable(), value)));
        }
      } else {
        result.add(node);
      }
    }
    return result;
  }

  private static boolean isShort(Loop loop) {
    Affine trips = loop.trips();
    return trips.isConstant()
        && trips.constant() <= MOST_TRIPS
        && trips.constant() * (loop.all().count() - 1) <= MOST_NODES
        && loop.isInnermost()
        && !loop.canStopEarly();
  }
}
