package org.sparsetune.layout;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs its body for each value in [first, end). No loop within reuses its variable's name. */
record Loop(int line, String variable, Affine first, Affine end, boolean parallel, List<Node> body)
    implements Node {
  @Override
  public Loop with(Map<String, Affine> values) {
    return new Loop(
        line, variable, first.with(values), end.with(values), parallel, Node.with(body, values));
  }

  Loop withBody(List<Node> nodes) {
    return new Loop(line, variable, first, end, parallel, nodes);
  }

  @Override
  public Stream<Site> sites(List<Loop> outer) {
    List<Loop> loops = within(outer);
    return body.stream().flatMap(node -> node.sites(loops));
  }

  /** Returns the loops around this one's body. */
  List<Loop> within(List<Loop> outer) {
    return Stream.concat(outer.stream(), Stream.of(this)).toList();
  }

  Stream<Loop> inner() {
    return body.stream()
        .flatMap(
            node ->
                node instanceof Loop loop
                    ? Stream.concat(Stream.of(loop), loop.inner())
                    : Stream.empty());
  }

  /** Returns two expressions that are not negative just where the variable is in range. */
  Stream<Affine> constraints() {
    return Stream.of(
        Affine.of(variable).plus(-1, first), end.plus(-1).plus(-1, Affine.of(variable)));
  }
}
