package org.sparsetune.layout;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.ojalgo.optimisation.Expression;
import org.ojalgo.optimisation.ExpressionsBasedModel;
import org.ojalgo.optimisation.Optimisation;
import org.ojalgo.optimisation.Variable;

/**
 * Checks subscripts against extents, and loops for dependences. Parameters have their values here.
 */
final class Legality {
  /** An integer program that takes longer counts as having a solution, which is the safe side. */
  private static final long SOLVER_MILLIS = 2000;

  private static final int MOST_SITES = 600;
  private static final long FURTHEST = 1L << 40;

  private Legality() {}

  static void check(List<Node> body, Map<String, List<Long>> extents) {
    List<Site> sites = body.stream().flatMap(node -> node.sites(List.of())).toList();
    if (sites.size() > MOST_SITES) {
      throw new LoopException(
          sites.get(MOST_SITES).line(), "the program has more than " + MOST_SITES + " accesses");
    }
    sites.forEach(site -> checkBounds(site, requireNonNull(extents.get(site.access().array()))));
    checkLoops(body, List.of());
  }

  private static void checkBounds(Site site, List<Long> extents) {
    for (int d = 0; d < extents.size(); d++) {
      Affine subscript = site.access().subscripts().get(d);
      for (Affine outside :
          List.of(subscript.times(-1).plus(-1), subscript.plus(-extents.get(d)))) {
        if (outside.highest(site.loops()) >= 0
            && hasWholePoint(
                Stream.concat(site.constraints(), Stream.of(outside)).toList(), List.of())) {
          throw new LoopException(
              site.line(), site.access() + " can lie outside the array's extents " + extents);
        }
      }
    }
  }

  private static void checkLoops(List<Node> nodes, List<Loop> outer) {
    for (Node node : nodes) {
      if (node instanceof Loop loop) {
        if (Stream.of(loop.first(), loop.end())
            .anyMatch(
                bound -> bound.highest(outer) > FURTHEST || bound.lowest(outer) < -FURTHEST)) {
          throw new LoopException(loop.line(), "the loop's bounds pass " + FURTHEST);
        }
        Optional<String> dependence = loop.parallel() ? carriedBy(loop, outer) : Optional.empty();
        if (dependence.isPresent()) {
          throw new LoopException(
              loop.line(),
              "the parallel loop over "
                  + loop.variable()
                  + " carries a dependence: "
                  + dependence.get());
        }
        checkLoops(loop.body(), loop.within(outer));
      }
    }
  }

  /** Describes two accesses by which different iterations of a loop can meet, if there are any. */
  static Optional<String> carriedBy(Loop loop, List<Loop> outer) {
    List<Site> sites = loop.sites(outer).toList();
    for (Site write : sites) {
      for (Site other : sites) {
        if (write.writes()
            && other.access().array().equals(write.access().array())
            && canMeet(write, other, loop, outer.size())) {
          return Optional.of(
              "one iteration writes "
                  + write
                  + ", and another "
                  + (other.writes() ? "writes" : "reads")
                  + " it as "
                  + other);
        }
      }
    }
    return Optional.empty();
  }

  private static boolean canMeet(Site write, Site other, Loop loop, int depth) {
    Map<String, Affine> primed = new HashMap<>();
    other.loops().stream()
        .skip(depth)
        .forEach(each -> primed.put(each.variable(), Affine.of(each.variable() + "'")));
    Affine apart = Affine.of(loop.variable()).plus(-1, Affine.of(loop.variable() + "'"));
    List<Affine> equal = new ArrayList<>();
    for (int d = 0; d < write.access().subscripts().size(); d++) {
      Affine difference =
          write
              .access()
              .subscripts()
              .get(d)
              .plus(-1, other.access().subscripts().get(d).with(primed));
      long factor = difference.coefficient(loop.variable());
      if (factor != 0 && difference.equals(apart.times(factor))) {
        return false; // the usual case: both name their own iteration's element
      }
      equal.add(difference);
    }
    List<Affine> inRange =
        Stream.concat(write.constraints(), other.constraints().map(bound -> bound.with(primed)))
            .toList();
    return Stream.of(apart, apart.times(-1))
        .anyMatch(
            order ->
                hasWholePoint(
                    Stream.concat(inRange.stream(), Stream.of(order.plus(-1))).toList(), equal));
  }

  private static boolean hasWholePoint(List<Affine> notNegative, List<Affine> zero) {
    // Branching would take long to see that 2 i is never 2 j + 1.
    for (Affine equation : zero) {
      long divisor =
          equation.terms().values().stream()
              .map(BigInteger::valueOf)
              .reduce(BigInteger.ZERO, BigInteger::gcd)
              .longValue();
      if (divisor == 0 ? equation.constant() != 0 : equation.constant() % divisor != 0) {
        return false;
      }
    }
    if (notNegative.stream().anyMatch(bound -> bound.isConstant() && bound.constant() < 0)) {
      return false;
    }
    ExpressionsBasedModel model = new ExpressionsBasedModel();
    model.options.time_abort = SOLVER_MILLIS;
    Map<String, Variable> variables = new HashMap<>();
    for (Affine row :
        Stream.concat(notNegative.stream(), zero.stream())
            .filter(each -> !each.isConstant())
            .toList()) {
      Expression sum = model.addExpression().lower(-row.constant());
      if (zero.contains(row)) {
        sum.upper(-row.constant());
      }
      row.terms()
          .forEach(
              (name, factor) ->
                  sum.set(
                      variables.computeIfAbsent(name, _ -> model.addVariable().integer()), factor));
    }
    long start = System.nanoTime();
    return variables.isEmpty()
        || model.minimise().getState() != Optimisation.State.INFEASIBLE
        || System.nanoTime() - start >= SOLVER_MILLIS * 1_000_000;
  }
}
