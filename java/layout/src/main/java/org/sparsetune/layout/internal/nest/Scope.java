package org.sparsetune.layout.internal.nest;

import java.util.List;
import java.util.function.UnaryOperator;

/** A block with variables of its own, which are new each time that it runs. */
public record Scope(List<String> names, List<Node> body) implements Node {
  @Override
  public List<List<Node>> bodies() {
    return List.of(body);
  }

  @Override
  public Scope mapBodies(UnaryOperator<List<Node>> change) {
    return new Scope(names, change.apply(body));
  }

  @Override
  public Scope map(UnaryOperator<Access> accesses, UnaryOperator<Affine> numbers) {
    return new Scope(names, Node.map(body, accesses, numbers));
  }
}
