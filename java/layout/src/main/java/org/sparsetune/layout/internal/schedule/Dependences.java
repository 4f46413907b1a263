package org.sparsetune.layout.internal.schedule;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.sparsetune.layout.internal.nest.Access;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Domain;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Polyhedra;
import org.sparsetune.layout.internal.nest.Site;

/** Finds out whether two iterations can touch one element. Parameters have their values here. */
public final class Dependences {
  private Dependences() {}

  /** Describes, for each variable by which iterations of a loop can meet, how they do. */
  public static Map<String, String> carriedBy(Loop loop, Domain outer) {
    return between(loop, outer, loop.variable());
  }

  /**
   * Does the same for iterations that differ in a variable, anywhere within one run of a loop that
   * is the variable's own or lies around it.
   */
  static Map<String, String> between(Loop root, Domain outer, String variable) {
    Set<String> locals = root.locals();
    Map<String, List<Site>> byArray = new LinkedHashMap<>();
    for (Site site : Site.distinct(Site.of(List.of(root), outer)).keySet()) {
      if (!locals.contains(site.array())) {
        byArray.computeIfAbsent(site.array(), _ -> new ArrayList<>()).add(site);
      }
    }
    Map<String, String> found = new LinkedHashMap<>();
    byArray.forEach(
        (array, sites) ->
            describe(sites, outer.loops().size(), variable)
                .ifPresent(how -> found.put(array, how)));
    return found;
  }

  private static Optional<String> describe(List<Site> sites, int depth, String variable) {
    if (eachHasItsOwn(sites, depth, variable)) {
      return Optional.empty();
    }
    Affine apart = Affine.of(variable).minus(Affine.of(primed(variable)));
    for (Site write : sites) {
      for (Site other : write.writes() ? sites : List.<Site>of()) {
        if (canMeet(write, other, depth, apart.plus(-1))
            || canMeet(write, other, depth, apart.times(-1).plus(-1))) {
          return Optional.of(
              "one iteration writes %s, and another %s it as %s"
                  .formatted(write, other.writes() ? "writes" : "reads", other));
        }
      }
    }
    return Optional.empty();
  }

  /** The usual case: all accesses share a subscript that only the variable changes. */
  private static boolean eachHasItsOwn(List<Site> sites, int depth, String variable) {
    Site first = sites.getFirst();
    List<String> fixed = first.domain().variables().subList(0, depth);
    for (int d = 0; d < first.access().subscripts().size(); d++) {
      int dimension = d;
      Affine subscript = first.access().subscripts().get(d);
      if (subscript.uses(variable)
          && fixed.containsAll(subscript.without(variable).terms().keySet())
          && sites.stream()
              .allMatch(site -> site.access().subscripts().get(dimension).equals(subscript))) {
        return true;
      }
    }
    return false;
  }

  /** The quick test by common divisors: 2 i is never 2 j + 1, and 3 is never 4. */
  private static boolean areApart(Access first, Access second) {
    for (int d = 0; d < first.subscripts().size(); d++) {
      Affine a = first.subscripts().get(d);
      Affine b = second.subscripts().get(d);
      long divisor = Polyhedra.gcd(a.commonFactor(), b.commonFactor());
      long difference = a.constant() - b.constant();
      if (divisor == 0 ? difference != 0 : difference % divisor != 0) {
        return true;
      }
    }
    return false;
  }

  /** Returns the name that a variable has in the second of two iterations. */
  static String primed(String variable) {
    return variable + "'";
  }

  /**
   * Returns whether two sites can name one element in iterations that agree in their outermost
   * {@code depth} loops, and in which {@code order} is not negative.
   */
  static boolean canMeet(Site first, Site second, int depth, Affine order) {
    if (areApart(first.access(), second.access())) {
      return false;
    }
    Map<String, Affine> renaming = new HashMap<>();
    second.domain().variables().stream()
        .skip(depth)
        .forEach(variable -> renaming.put(variable, Affine.of(primed(variable))));
    List<Affine> constraints = new ArrayList<>(List.of(order));
    for (int d = 0; d < first.access().subscripts().size(); d++) {
      Affine difference =
          first
              .access()
              .subscripts()
              .get(d)
              .minus(second.access().subscripts().get(d).with(renaming));

      constraints.add(difference);
      constraints.add(difference.times(-1));
    }
    constraints.addAll(first.domain().constraints());
    second.domain().constraints().forEach(constraint -> constraints.add(constraint.with(renaming)));
    return Polyhedra.mayHavePoint(constraints);
  }
}
