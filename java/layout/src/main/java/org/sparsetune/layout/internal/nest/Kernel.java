package org.sparsetune.layout.internal.nest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Loop nests and their variables.
 *
 * @param parameters the sizes that may grow, with their values
 * @param notes sentences on what was assumed or decided on the way
 */
public record Kernel(
    Map<String, Variable> variables,
    Map<String, Long> parameters,
    List<Node> body,
    List<String> notes) {
  public Variable variable(String name) {
    return requireNonNull(variables.get(name));
  }

  /** Returns the variables that all threads see, in order. The others lie on a thread's stack. */
  public List<Variable> inMemory() {
    Set<String> local = new HashSet<>();
    body.forEach(node -> local.addAll(node.locals()));
    reductions().forEach(clause -> local.add(Names.own(clause.variable())));
    return variables.values().stream().filter(each -> !local.contains(each.name())).toList();
  }

  /** Returns the accesses to the variables in memory. */
  public List<Site> sites() {
    Set<String> names = inMemory().stream().map(Variable::name).collect(toSet());
    return Site.of(body, Domain.TOP).stream().filter(site -> names.contains(site.array())).toList();
  }

  public Set<String> written() {
    return Stream.concat(
            sites().stream().filter(Site::writes).map(Site::array),
            reductions().map(Clause::variable))
        .collect(toSet());
  }

  public Stream<Clause> reductions() {
    return body.stream().flatMap(Node::loops).flatMap(loop -> loop.clauses().stream());
  }

  public Kernel withBody(List<Node> nodes) {
    return new Kernel(variables, parameters, nodes, notes);
  }
}
