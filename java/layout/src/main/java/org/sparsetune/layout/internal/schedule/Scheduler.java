package org.sparsetune.layout.internal.schedule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.sparsetune.layout.LoopException;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Branch;
import org.sparsetune.layout.internal.nest.Clause;
import org.sparsetune.layout.internal.nest.Domain;
import org.sparsetune.layout.internal.nest.Expr;
import org.sparsetune.layout.internal.nest.Kernel;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Names;
import org.sparsetune.layout.internal.nest.Node;
import org.sparsetune.layout.internal.nest.Scope;
import org.sparsetune.layout.internal.nest.Site;
import org.sparsetune.layout.internal.nest.Variable;

/**
 * Checks the loops that are marked as parallel, and finds one in each nest that has none. What it
 * finds changes no bit of the result.
 */
public final class Scheduler {
  /** A loop with fewer iterations is shared only if no loop within it can be. */
  private static final int FEW_TRIPS = 16;

  /** A loop within a sequential one must make this many accesses to be worth its barrier. */
  private static final int LEAST_WORK = 64;

  /** Splitting a loop must make this much more of its work parallel. */
  private static final double LEAST_GAIN = 0.25;

  private final Map<String, Variable> variables;
  private final Privatisation privatisation;
  private final Map<Integer, String> obstacles = new HashMap<>();
  private int parallelLoops;

  private Scheduler(Kernel kernel) {
    variables = new LinkedHashMap<>(kernel.variables());
    privatisation = new Privatisation(variables, kernel.body());
  }

  /** Returns the program with no parallel loop within another, and a unique variable for each. */
  public static Kernel schedule(Kernel kernel) {
    Legality.check(kernel);
    Scheduler scheduler = new Scheduler(kernel);
    List<Node> body = scheduler.schedule(kernel.body(), Domain.TOP);
    List<String> notes = new ArrayList<>(kernel.notes());
    scheduler.explain(body, notes);
    return new Kernel(
        scheduler.variablesOf(body, kernel),
        kernel.parameters(),
        body,
        notes.stream().distinct().toList());
  }

  private List<Node> schedule(List<Node> nodes, Domain domain) {
    List<Node> result = new ArrayList<>();
    for (Node node : nodes) {
      switch (node) {
        case Loop loop when loop.isParallel() -> result.add(marked(loop, domain));
        case Loop loop when loop.hasParallelLoop() || loop.canStopEarly() ->
            result.add(sequential(loop, domain));
        case Loop loop -> result.addAll(unmarked(loop, domain));
        case Branch(int line, Expr condition, List<Node> then, List<Node> otherwise) ->
            result.add(
                new Branch(
                    line,
                    condition,
                    schedule(then, domain.within(condition, true)),
                    schedule(otherwise, domain.within(condition, false))));
        case Scope scope -> {
          // Around a parallel loop, a block's variables must be in memory that all threads see.
          Scope scheduled = scope.mapBodies(body -> schedule(body, domain));
          result.addAll(
              scheduled.hasParallelLoop() || scope.escapes()
                  ? scheduled.body()
                  : List.of(scheduled));
        }
        default -> result.add(node);
      }
    }
    return result;
  }

  private Loop sequential(Loop loop, Domain outer) {
    return loop.withBody(schedule(loop.body(), outer.in(loop)));
  }

  private Loop marked(Loop loop, Domain outer) {
    List<Clause> clauses = checkMark(loop, outer);
    checkInnerMarks(loop.body(), outer.in(loop));
    return unique(privatisation.apply(loop, outer, clauses).mapBodies(Scheduler::withoutMarks));
  }

  private List<Clause> checkMark(Loop loop, Domain outer) {
    String subject = "the parallel loop over " + Names.asWritten(loop.variable());
    if (loop.canStopEarly()) {
      throw new LoopException(loop.line(), subject + " can stop early");
    }
    Privatisation.Verdict verdict =
        privatisation.judge(loop, outer, Dependences.carriedBy(loop, outer));
    if (verdict.dependence().isPresent()) {
      throw new LoopException(
          loop.line(), subject + " carries a dependence: " + verdict.dependence().get());
    }
    return verdict.clauses();
  }

  private void checkInnerMarks(List<Node> nodes, Domain domain) {
    for (Node node : nodes) {
      if (node instanceof Loop loop && loop.isParallel()) {
        checkMark(loop, domain);
      }
      Domain inner = node instanceof Loop loop ? domain.in(loop) : domain;
      node.bodies().forEach(body -> checkInnerMarks(body, inner));
    }
  }

  private static List<Node> withoutMarks(List<Node> nodes) {
    return nodes.stream()
        .map(
            node ->
                node instanceof Loop loop && loop.isParallel()
                    ? loop.withRole(Loop.Role.SEQUENTIAL, List.of())
                    : node)
        .map(node -> node.mapBodies(Scheduler::withoutMarks))
        .toList();
  }

  private Loop unique(Loop loop) {
    return loop.renamed(loop.variable() + "$p" + ++parallelLoops);
  }

  private List<Node> unmarked(Loop loop, Domain outer) {
    Optional<Loop> whole = whole(loop, outer);
    if (whole.isPresent()) {
      return List.of(whole.get());
    }
    for (Affine pivot : Fission.pivots(loop, outer)) {
      Optional<Loop> below = parallel(loop.withRange(loop.first(), pivot), outer);
      Optional<Loop> above = parallel(loop.withRange(pivot.plus(1), loop.end()), outer);
      if (below.isPresent() && above.isPresent()) {
        List<Node> parts = List.of(below.get(), loop.withRange(pivot, pivot.plus(1)), above.get());
        return loop.descending() ? parts.reversed() : parts;
      }
    }
    List<Node> kept = List.of(sequential(loop, outer));
    if (parallelShare(kept, outer) > 1 - LEAST_GAIN) {
      return kept;
    }
    List<Loop> pieces = Fission.byStatements(loop, outer);
    List<Node> split =
        pieces.size() < 2
            ? kept
            : pieces.stream()
                .<Node>map(piece -> whole(piece, outer).orElseGet(() -> sequential(piece, outer)))
                .toList();
    return parallelShare(split, outer) >= parallelShare(kept, outer) + LEAST_GAIN ? split : kept;
  }

  private static double parallelShare(List<Node> nodes, Domain domain) {
    List<Site> sites = Site.of(nodes, domain);
    return Site.work(sites.stream().filter(site -> site.domain().sharedLoop().isPresent()).toList())
        / Math.max(1, Site.work(sites));
  }

  /** Returns the nest as one that needs a barrier only at its end, if it can be that. */
  private Optional<Loop> whole(Loop root, Domain outer) {
    Optional<Loop> best = Optional.empty();
    List<Loop> around = new ArrayList<>();
    Domain domain = outer;
    for (Loop loop = root; ; ) {
      boolean few = domain.range(loop.trips()).high() < FEW_TRIPS;
      if (best.isEmpty() || !few) {
        Optional<Loop> found = parallel(loop, domain, root, outer);
        for (Loop each : around.reversed()) {
          found =
              found.map(
                  inner ->
                      each.withBody(List.of(inner)).withRole(Loop.Role.BARRIER_FREE, List.of()));
        }
        if (found.isPresent() && !few) {
          return found;
        }
        best = best.isPresent() ? best : found;
      }
      around.add(loop);
      domain = domain.in(loop);
      if (loop.body().size() != 1
          || !(loop.body().getFirst() instanceof Loop inner)
          || inner.canStopEarly()) {
        break;
      }
      loop = inner;
    }
    return best.filter(
        _ ->
            Site.of(List.of(sequential(root, outer)), outer).stream()
                .flatMap(
                    site ->
                        site.domain().sharedLoop().stream()
                            .map(loop -> site.domain().range(loop.trips())))
                .allMatch(trips -> trips.high() < FEW_TRIPS));
  }

  private Optional<Loop> parallel(Loop loop, Domain outer) {
    return parallel(loop, outer, loop, outer);
  }

  /**
   * Returns a loop as a parallel one, if its iterations are independent throughout {@code root},
   * which is that loop or one around it, and if sharing them is of use.
   */
  private Optional<Loop> parallel(Loop loop, Domain outer, Loop root, Domain outsideRoot) {
    boolean nested = outer.loops().size() > outsideRoot.loops().size();
    Set<String> used = new HashSet<>(loop.first().terms().keySet());
    used.addAll(loop.end().terms().keySet());
    if (!outsideRoot.variables().containsAll(used)) {
      return Optional.empty(); // a thread's share would change from one run to the next
    }
    Privatisation.Verdict verdict =
        privatisation.judge(loop, outer, Dependences.between(root, outsideRoot, loop.variable()));
    if (verdict.dependence().isPresent()) {
      if (!nested) {
        obstacles.putIfAbsent(
            loop.line(), "it carries a dependence: " + verdict.dependence().get());
      }
      return Optional.empty();
    }
    List<Clause> clauses = verdict.clauses();
    boolean reduces = clauses.stream().anyMatch(Clause::isReduction);
    List<Site> sites = Site.of(List.of(root), outsideRoot);
    boolean useful =
        sites.stream()
                .anyMatch(
                    site ->
                        (reduces || site.writes())
                            && site.access().uses(loop.variable())
                            && clauses.stream()
                                .noneMatch(clause -> clause.variable().equals(site.array())))
            && (outsideRoot.loops().isEmpty()
                || Site.work(sites) >= LEAST_WORK * outsideRoot.size());
    return useful && !(nested && reduces)
        ? Optional.of(unique(privatisation.apply(loop, outer, clauses)))
        : Optional.empty();
  }

  /** Says why each outermost loop that has no parallel one runs on one thread. */
  private void explain(List<Node> nodes, List<String> notes) {
    for (Node node : nodes) {
      if (node instanceof Loop loop && !loop.hasParallelLoop()) {
        String reason =
            loop.canStopEarly()
                ? "it can stop early"
                : obstacles.getOrDefault(loop.line(), "sharing it would not pay for a barrier");
        if (!loop.trips().isConstant() || loop.trips().constant() > 1) {
          notes.add("One thread runs " + loop + ", since " + reason + ".");
        }
      } else if (!(node instanceof Loop loop && loop.isParallel())) {
        node.bodies().forEach(body -> explain(body, notes));
      }
    }
  }

  /** Drops our own variables that are not used, and hides temporaries that need no first value. */
  private Map<String, Variable> variablesOf(List<Node> body, Kernel original) {
    Set<String> used = new HashSet<>();
    body.forEach(node -> used.addAll(node.mentioned()));
    original.withBody(body).reductions().forEach(clause -> used.add(clause.variable()));
    Map<String, Variable> kept = new LinkedHashMap<>();
    for (Variable variable : variables.values()) {
      boolean hides =
          variable.visibility() == Variable.Visibility.TEMPORARY
              && variable.shape().isEmpty()
              && !new Coverage(variable, original.body(), Domain.TOP).readsOldValue();
      Variable result =
          hides ? variable.with(variable.name(), Variable.Visibility.HIDDEN) : variable;
      if (result.isArgument() || used.contains(result.name())) {
        kept.put(result.name(), result);
      }
    }
    return Collections.unmodifiableMap(kept);
  }
}
