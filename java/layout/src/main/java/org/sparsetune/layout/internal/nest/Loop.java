package org.sparsetune.layout.internal.nest;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Runs its body for each value in [first, end). No loop within reuses its variable's name.
 *
 * @param descending whether it starts from the highest value
 * @param clauses as marked; once the program is scheduled, only the reductions are left
 */
public record Loop(
    int line,
    String variable,
    Affine first,
    Affine end,
    boolean descending,
    Role role,
    List<Clause> clauses,
    List<Node> body)
    implements Node {
  /** How the iterations run. */
  public enum Role {
    SEQUENTIAL,
    /** A {@code while}, which only a break ends. Its bounds are a guess, for weighing. */
    ENDLESS,
    /** Shared among the threads. */
    PARALLEL,
    /** Around a parallel loop whose threads never need each other's results. */
    BARRIER_FREE
  }

  public static Loop of(int line, String variable, Affine first, Affine end, List<Node> body) {
    return new Loop(line, variable, first, end, false, Role.SEQUENTIAL, List.of(), body);
  }

  /** Puts a node within loops over all elements of an array. */
  public static Node overElements(int line, Variable array, Node each) {
    Node node = each;
    for (int d = array.shape().size() - 1; d >= 0; d--) {
      node = of(line, Names.index(d), Affine.of(0), Affine.of(array.shape().get(d)), List.of(node));
    }
    return node;
  }

  public Affine last() {
    return end.plus(-1);
  }

  public Affine trips() {
    return end.minus(first);
  }

  public boolean isParallel() {
    return role == Role.PARALLEL;
  }

  public boolean isInnermost() {
    return body.stream().flatMap(Node::loops).findAny().isEmpty();
  }

  public boolean canStopEarly() {
    return role == Role.ENDLESS || body.stream().anyMatch(Node::escapes);
  }

  public Loop withBody(List<Node> nodes) {
    return new Loop(line, variable, first, end, descending, role, clauses, nodes);
  }

  public Loop withRole(Role newRole, List<Clause> newClauses) {
    return new Loop(line, variable, first, end, descending, newRole, newClauses, body);
  }

  public Loop withRange(Affine newFirst, Affine newEnd) {
    return new Loop(line, variable, newFirst, newEnd, descending, role, clauses, body);
  }

  public Loop renamed(String name) {
    List<Node> nodes = Node.with(body, Map.of(variable, Affine.of(name)));
    return new Loop(line, name, first, end, descending, role, clauses, nodes);
  }

  @Override
  public List<List<Node>> bodies() {
    return List.of(body);
  }

  @Override
  public Loop mapBodies(UnaryOperator<List<Node>> change) {
    return withBody(change.apply(body));
  }

  @Override
  public Loop map(UnaryOperator<Access> accesses, UnaryOperator<Affine> numbers) {
    return withRange(numbers.apply(first), numbers.apply(end))
        .withBody(Node.map(body, accesses, numbers));
  }

  @Override
  public String toString() {
    return "loop " + Names.asWritten(variable) + " on line " + line;
  }
}
