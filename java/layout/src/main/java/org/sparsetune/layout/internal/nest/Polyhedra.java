package org.sparsetune.layout.internal.nest;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.ojalgo.optimisation.Expression;
import org.ojalgo.optimisation.ExpressionsBasedModel;
import org.ojalgo.optimisation.Optimisation;

/**
 * Sets of whole points at which some affine expressions are not negative. Fourier-Motzkin
 * elimination decides nearly all of them in microseconds, and an integer program the rest.
 */
public final class Polyhedra {
  /** An integer program that takes longer counts as having a solution, which is the safe side. */
  private static final long SOLVER_MILLIS = 500;

  /** Elimination can square the number of constraints. Dropping some only widens the set. */
  private static final int MOST_CONSTRAINTS = 200;

  private static final String VALUE = "value$";

  /** For each sum of terms, the tightest constant. */
  private final Map<SortedMap<String, Long>, Affine> constraints = new LinkedHashMap<>();

  private boolean empty;

  /** Whether each point of the projection so far is the shadow of a whole point. */
  private boolean exact = true;

  private Polyhedra(List<Affine> notNegative) {
    notNegative.forEach(constraint -> add(constraint.fixed()));
  }

  public static boolean mayHavePoint(List<Affine> notNegative) {
    Polyhedra set = new Polyhedra(notNegative);
    set.keepOnly(Set.of());
    return !set.empty && (set.exact || hasSolution(notNegative));
  }

  /** Returns constraints on some of the variables, which hold at all points of the set. */
  static List<Affine> project(List<Affine> notNegative, Collection<String> kept) {
    Polyhedra set = new Polyhedra(notNegative);
    set.keepOnly(kept);
    return set.empty ? List.of(Affine.of(-1)) : List.copyOf(set.constraints.values());
  }

  static Range range(List<Affine> notNegative, Affine value) {
    List<Affine> all = new ArrayList<>(notNegative);
    all.add(value.minus(Affine.of(VALUE)));
    all.add(Affine.of(VALUE).minus(value));
    return new Scan(all, List.of(), List.of(VALUE)).range(0, new long[1]);
  }

  /** Divides by the terms' common factor and rounds, so that 2 i - 1 >= 0 becomes i - 1 >= 0. */
  private void add(Affine constraint) {
    if (constraint.isConstant()) {
      empty |= constraint.constant() < 0;
      return;
    }
    long divisor = constraint.commonFactor();
    Affine tight = constraint;
    if (divisor > 1) {
      SortedMap<String, Long> terms = new TreeMap<>(constraint.terms());
      terms.replaceAll((_, factor) -> factor / divisor);
      tight =
          new Affine(terms, Math.floorDiv(constraint.constant(), divisor), constraint.parameters());
    }
    constraints.merge(tight.terms(), tight, (a, b) -> a.constant() <= b.constant() ? a : b);
  }

  public static long gcd(long a, long b) {
    return b == 0 ? Math.abs(a) : gcd(b, a % b);
  }

  private void keepOnly(Collection<String> kept) {
    while (!empty) {
      // A variable whose factors are all 1 or -1 goes exactly, so it goes first.
      Map<String, Long> costs = new TreeMap<>();
      for (Map<String, Long> terms : constraints.keySet()) {
        terms.forEach(
            (name, factor) ->
                costs.merge(name, Math.abs(factor) == 1 ? 1L : MOST_CONSTRAINTS, Long::sum));
      }
      costs.keySet().removeAll(kept);
      if (costs.isEmpty()) {
        return;
      }
      eliminate(Collections.min(costs.entrySet(), Map.Entry.comparingByValue()).getKey());
    }
  }

  private void eliminate(String variable) {
    List<Affine> involved =
        constraints.values().stream().filter(each -> each.uses(variable)).toList();
    involved.forEach(each -> constraints.remove(each.terms()));
    for (Affine lower : involved) {
      for (Affine upper : involved) {
        long up = lower.coefficient(variable);
        long down = -upper.coefficient(variable);
        if (up > 0 && down > 0) {
          boolean room = constraints.size() < MOST_CONSTRAINTS;
          exact &= room && (up == 1 || down == 1);
          if (room) {
            add(lower.times(down).plus(up, upper));
          }
        }
      }
    }
  }

  private static boolean hasSolution(List<Affine> notNegative) {
    ExpressionsBasedModel model = new ExpressionsBasedModel();
    model.options.time_abort = SOLVER_MILLIS;
    Map<String, Integer> columns = new HashMap<>();
    for (Affine row : new Polyhedra(notNegative).constraints.values()) {
      Expression sum = model.addExpression().lower(-row.constant());
      row.terms()
          .forEach(
              (name, factor) ->
                  sum.set(
                      model.getVariable(
                          columns.computeIfAbsent(
                              name, _ -> model.indexOf(model.addVariable().integer()))),
                      factor));
    }
    long start = System.nanoTime();
    return model.minimise().getState() != Optimisation.State.INFEASIBLE
        || System.nanoTime() - start >= SOLVER_MILLIS * 1_000_000;
  }
}
