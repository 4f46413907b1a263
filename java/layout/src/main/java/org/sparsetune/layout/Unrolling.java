package org.sparsetune.layout;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Unrolls short inner loops, such as a filter's, so that the long one around them is innermost. */
final class Unrolling {
  private static final int MOST_TRIPS = 8;
  private static final int MOST_STATEMENTS = 64;

  private Unrolling() {}

  static List<Node> of(List<Node> nodes) {
    List<Node> result = new ArrayList<>();
    for (Node node : nodes) {
      if (!(node instanceof Loop given)) {
        result.add(node);
        continue;
      }
      Loop loop = given.withBody(of(given.body()));
      Affine trips = loop.end().plus(-1, loop.first());
      if (trips.isConstant()
          && trips.constant() <= MOST_TRIPS
          && trips.constant() * loop.body().size() <= MOST_STATEMENTS
          && loop.inner().findAny().isEmpty()) {
        LongStream.range(0, trips.constant())
            .forEach(
                trip ->
                    result.addAll(
                        Node.with(loop.body(), Map.of(loop.variable(), loop.first().plus(trip)))));
      } else {
        result.add(loop);
      }
    }
    return result;
  }
}
