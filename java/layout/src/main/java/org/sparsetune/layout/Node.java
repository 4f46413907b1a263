package org.sparsetune.layout;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A loop or a statement. */
sealed interface Node permits Loop, Statement {
  /** Returns a copy in which some variables are replaced. */
  Node with(Map<String, Affine> values);

  /** Returns each access within, with the loops around it, which start with {@code outer}. */
  Stream<Site> sites(List<Loop> outer);

  static List<Node> with(List<Node> nodes, Map<String, Affine> values) {
    return nodes.stream().map(node -> node.with(values)).toList();
  }
}
