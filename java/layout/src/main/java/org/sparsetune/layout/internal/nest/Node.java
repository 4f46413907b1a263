package org.sparsetune.layout.internal.nest;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A part of a program. */
public sealed interface Node permits Statement, Loop, Branch, Break, Scope {
  /** Returns the lists of nodes that it holds. */
  default List<List<Node>> bodies() {
    return List.of();
  }

  /** Returns a copy with each of its bodies replaced. */
  default Node mapBodies(UnaryOperator<List<Node>> change) {
    return this;
  }

  /** Returns a copy with every access within replaced, and every other affine expression. */
  Node map(UnaryOperator<Access> accesses, UnaryOperator<Affine> numbers);

  static List<Node> map(
      List<Node> nodes, UnaryOperator<Access> accesses, UnaryOperator<Affine> numbers) {
    return nodes.stream().map(node -> node.map(accesses, numbers)).toList();
  }

  /** Replaces some loop variables. */
  static List<Node> with(List<Node> nodes, Map<String, Affine> values) {
    return map(nodes, access -> access.with(values), number -> number.with(values));
  }

  /** Returns this node and all within it. */
  default Stream<Node> all() {
    return Stream.concat(
        Stream.of(this), bodies().stream().flatMap(List::stream).flatMap(Node::all));
  }

  default Stream<Loop> loops() {
    return all().filter(Loop.class::isInstance).map(Loop.class::cast);
  }

  default boolean hasParallelLoop() {
    return loops().anyMatch(Loop::isParallel);
  }

  /** Returns whether it can break out of the loop around it. */
  default boolean escapes() {
    return this instanceof Break
        || (!(this instanceof Loop)
            && bodies().stream().flatMap(List::stream).anyMatch(Node::escapes));
  }

  /** Returns every access in its text, even one that never runs. */
  default List<Access> accesses() {
    return Access.visitedBy(visit -> map(visit, number -> number));
  }

  /** Returns the variables that it accesses or declares. */
  default Set<String> mentioned() {
    return Stream.concat(locals().stream(), accesses().stream().map(Access::array))
        .collect(toSet());
  }

  /** Returns the variables that exist only within it. */
  default Set<String> locals() {
    return all()
        .flatMap(node -> node instanceof Scope scope ? scope.names().stream() : Stream.empty())
        .collect(toSet());
  }
}
