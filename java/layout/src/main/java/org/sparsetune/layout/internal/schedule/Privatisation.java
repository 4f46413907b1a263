package org.sparsetune.layout.internal.schedule;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sparsetune.layout.LoopException;
import org.sparsetune.layout.internal.nest.Access;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Branch;
import org.sparsetune.layout.internal.nest.Clause;
import org.sparsetune.layout.internal.nest.Domain;
import org.sparsetune.layout.internal.nest.Expr;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Names;
import org.sparsetune.layout.internal.nest.Node;
import org.sparsetune.layout.internal.nest.Scope;
import org.sparsetune.layout.internal.nest.Statement;
import org.sparsetune.layout.internal.nest.Variable;

/** Makes loops parallel, by giving each iteration or thread its own instance of some variables. */
final class Privatisation {
  /** Private arrays lie on a thread's stack. */
  private static final long MOST_PRIVATE_BYTES = 1 << 19;

  /** The clauses under which a loop is parallel, or the dependence that no clause removes. */
  record Verdict(List<Clause> clauses, Optional<String> dependence) {}

  private final Map<String, Variable> variables;
  private final List<Node> program;

  /** It adds the private instances to the variables. */
  Privatisation(Map<String, Variable> variables, List<Node> program) {
    this.variables = variables;
    this.program = program;
  }

  private Variable variable(String name) {
    return requireNonNull(variables.get(name));
  }

  /**
   * Judges a loop.
   *
   * @param carried what {@link Dependences} found for it
   */
  Verdict judge(Loop loop, Domain outer, Map<String, String> carried) {
    List<Clause> clauses = new ArrayList<>();
    for (Map.Entry<String, String> dependence : carried.entrySet()) {
      Optional<Clause> clause = clauseFor(variable(dependence.getKey()), loop, outer);
      if (clause.isEmpty()) {
        return new Verdict(List.of(), Optional.of(dependence.getValue()));
      }
      clauses.add(clause.get());
    }
    return new Verdict(clauses, Optional.empty());
  }

  private Optional<Clause> clauseFor(Variable variable, Loop loop, Domain outer) {
    String name = variable.name();
    Optional<Clause> marked =
        loop.clauses().stream().filter(clause -> clause.variable().equals(name)).findFirst();
    if (variable.bytes() > MOST_PRIVATE_BYTES) {
      if (marked.isPresent()) {
        throw new LoopException(
            loop.line(),
            name
                + " is too large for each thread to have its own: over "
                + MOST_PRIVATE_BYTES
                + " bytes");
      }
      return Optional.empty();
    }
    if (marked.isPresent()) {
      return marked;
    }
    Coverage coverage = new Coverage(variable, loop.body(), outer.in(loop));
    if (coverage.readsOldValue()) {
      return Reductions.exact(variable, loop).map(operator -> new Clause(operator, name));
    }
    if (!variable.outlivesProgram() && !isReadElsewhere(variable, loop)) {
      return Optional.of(new Clause(Clause.PRIVATE, name));
    }
    return coverage.writesAll()
        ? Optional.of(new Clause(Clause.LAST_PRIVATE, name))
        : Optional.empty();
  }

  /** Returns whether code outside a loop may read what the loop leaves in a variable. */
  private boolean isReadElsewhere(Variable variable, Loop loop) {
    // Loops are rebuilt on the way, so the nodes within are what tells one from the others.
    Set<Node> within = Collections.newSetFromMap(new IdentityHashMap<>());
    loop.all().forEach(within::add);
    return isReadBeside(within, variable, program, Domain.TOP);
  }

  /** Looks for a read of an old value in each stretch of code before or after the given nodes. */
  private static boolean isReadBeside(
      Set<Node> skipped, Variable variable, List<Node> nodes, Domain domain) {
    List<Node> stretch = new ArrayList<>();
    for (Node node : nodes) {
      if (node.all().noneMatch(skipped::contains)) {
        stretch.add(node);
        continue;
      }
      boolean around = !skipped.contains(node);
      if (around) {
        stretch.add(node.mapBodies(_ -> List.of()));
      }
      Domain inner = node instanceof Loop loop ? domain.in(loop) : domain;
      if (new Coverage(variable, stretch, domain).readsOldValue()
          || (around
              && node.bodies().stream()
                  .anyMatch(body -> isReadBeside(skipped, variable, body, inner)))) {
        return true;
      }
      stretch.clear();
    }
    return new Coverage(variable, stretch, domain).readsOldValue();
  }

  /** Returns the parallel loop, whose body uses the private instances. */
  Loop apply(Loop loop, Domain outer, List<Clause> clauses) {
    List<Node> body = loop.body();
    for (Clause clause : clauses) {
      Variable shared = variable(clause.variable());
      Variable own = shared.with(Names.own(shared.name()), Variable.Visibility.HIDDEN);
      variables.put(own.name(), own);
      body =
          Node.map(
              body,
              access ->
                  access.array().equals(shared.name())
                      ? new Access(own.name(), access.subscripts(), access.text())
                      : access,
              number -> number);
      if (!clause.isReduction()) {
        boolean keepsLast = clause.kind().equals(Clause.LAST_PRIVATE);
        body = declare(own, loop.withBody(body), outer, keepsLast ? shared : null);
      }
    }
    return loop.withBody(body)
        .withRole(Loop.Role.PARALLEL, clauses.stream().filter(Clause::isReduction).toList());
  }

  /**
   * Returns a loop's body with a variable declared as far in as can be, where it is least in the
   * way of vectorising. The last iteration hands its value on to {@code shared}, if that is given.
   */
  private static List<Node> declare(
      Variable own, Loop loop, Domain outer, @Nullable Variable shared) {
    Domain domain = outer.in(loop);
    List<Node> users =
        loop.body().stream().filter(node -> node.mentioned().contains(own.name())).toList();
    if (shared == null
        && users.size() == 1
        && users.getFirst() instanceof Loop inner
        && !new Coverage(own, inner.body(), domain.in(inner)).readsOldValue()) {
      Loop changed = inner.withBody(declare(own, inner, domain, null));
      return loop.body().stream().map(node -> node.equals(inner) ? changed : node).toList();
    }
    List<Node> body = new ArrayList<>(loop.body());
    if (shared != null) {
      Affine index = Affine.of(loop.variable());
      body.add(
          Branch.ifNotNegative(
              loop.line(),
              loop.descending() ? loop.first().minus(index) : index.minus(loop.last()),
              List.of(copy(loop.line(), own, shared))));
    }
    return List.of(new Scope(List.of(own.name()), List.copyOf(body)));
  }

  private static Node copy(int line, Variable from, Variable to) {
    Access element = Access.everyElement(to);
    Expr value =
        new Expr.Read(new Access(from.name(), element.subscripts(), element.text()), from.type());
    return Loop.overElements(line, to, new Statement(line, element, value));
  }
}
