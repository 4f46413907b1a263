package org.sparsetune.layout.internal.place;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ojalgo.optimisation.Expression;
import org.ojalgo.optimisation.ExpressionsBasedModel;
import org.ojalgo.optimisation.Optimisation;
import org.ojalgo.optimisation.Variable;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Site;

/**
 * The linear program that moves a line's maps so that the greatest distance is least. By Farkas'
 * lemma, a bound on an access's distance holds on its whole domain, for all parameters, just if the
 * slack is a sum of the domain's constraints with weights that are not negative.
 */
final class Farkas {
  private static final String ONE = "";
  private static final double SLACK = 1e-9;

  /** A coefficient of either sign, as a difference of two that are not negative. */
  private record Unknown(Variable above, Variable below) {}

  /** Whose offset a coefficient is in, a loop or an array's name, and what it multiplies. */
  private record Key(Object owner, String factor) {}

  /** The values that the rest of a subscript takes, as a function on a domain. */
  private record Rest(Affine value, List<Affine> domain) {}

  private final ExpressionsBasedModel model = new ExpressionsBasedModel();
  private final Map<Key, Unknown> unknowns = new LinkedHashMap<>();
  private final Map<Variable, Double> distances = new LinkedHashMap<>();
  private final Map<String, Long> parameters;
  private final List<String> factors;
  private final Variable widest = model.addVariable().lower(0);
  private Optimisation.@Nullable Result solution;

  /** The anchor's iteration i stays on processor i. */
  Farkas(Line line, ParallelLoop anchor, Map<String, Long> parameters) {
    this.parameters = parameters;
    factors = Stream.concat(Stream.of(ONE), parameters.keySet().stream()).toList();
    for (Link link : line.links) {
      Variable distance = model.addVariable().lower(0);
      distances.put(distance, 1.0);
      model.addExpression().lower(0).set(widest, 1).set(distance, -1);
      double slope = line.arrayMap(link).slope().value();
      for (int sign : new int[] {1, -1}) {
        rests(link, sign * slope > 0).forEach(rest -> bound(link, rest, sign, slope, distance));
      }
    }
    factors.forEach(factor -> add(model.addExpression().level(0), new Key(anchor, factor), 1));
  }

  static boolean dependsOnParameters(Link link) {
    return link.references().stream()
        .map(reference -> rest(link, reference))
        .anyMatch(rest -> !rest.isConstant() || !rest.parameters().isEmpty());
  }

  private static Affine rest(Link link, Reference reference) {
    return reference.access().subscripts().get(link.dimension()).without(link.loop().name());
  }

  /** Of rests that differ only in their constant, the highest or the lowest bounds the others. */
  private Collection<Rest> rests(Link link, boolean highest) {
    if (parameters.isEmpty()) {
      return List.of(
          new Rest(Affine.of(highest ? link.rest().high() : link.rest().low()), List.of()));
    }
    Map<Rest, Rest> extremes = new LinkedHashMap<>();
    for (Reference reference : link.references()) {
      Affine value = rest(link, reference);
      for (Site site : reference.sites()) {
        List<Affine> domain = value.isConstant() ? List.of() : site.domain().constraints();
        extremes.merge(
            new Rest(value.plus(-value.constant()), domain),
            new Rest(value, domain),
            (a, b) -> (a.value.constant() > b.value.constant()) == highest ? a : b);
      }
    }
    return extremes.values();
  }

  private void add(Expression row, Key key, long factor) {
    Unknown unknown =
        unknowns.computeIfAbsent(
            key, _ -> new Unknown(model.addVariable().lower(0), model.addVariable().lower(0)));
    row.add(unknown.above(), factor).add(unknown.below(), -factor);
  }

  /** Demands {@code distance + sign (loop's offset - array's offset - slope rest) >= 0}. */
  private void bound(Link link, Rest rest, int sign, double slope, Variable distance) {
    Map<String, Expression> rows = new LinkedHashMap<>();
    Function<String, Expression> row =
        term -> rows.computeIfAbsent(term, _ -> model.addExpression());
    row.apply(ONE).add(distance, 1);
    for (String factor : factors) {
      add(row.apply(factor), new Key(link.loop(), factor), sign);
      add(row.apply(factor), new Key(link.array(), factor), -sign);
    }
    for (Affine constraint : rest.domain) {
      Variable weight = model.addVariable().lower(0);
      terms(constraint).forEach((term, factor) -> row.apply(term).add(weight, -factor));
    }
    Map<String, Long> known = terms(rest.value);
    rows.forEach(
        (term, sum) -> {
          double level = sign * slope * known.getOrDefault(term, 0L);
          sum.lower(level);
          // Parameters are not negative, so a surplus of one does no harm.
          if (!factors.contains(term)) {
            sum.upper(level);
          }
        });
  }

  /** Returns the factors of loop variables, of parameters and of one. */
  private Map<String, Long> terms(Affine sum) {
    Map<String, Long> terms = new LinkedHashMap<>();
    sum.terms().forEach((variable, factor) -> terms.put("loop " + variable, factor));
    terms.putAll(sum.parameters());
    terms.put(ONE, sum.constant());
    sum.parameters()
        .forEach(
            (name, factor) ->
                terms.merge(ONE, -factor * requireNonNull(parameters.get(name)), Long::sum));
    return terms;
  }

  /** Among the maps of least distance, takes those whose accesses are nearest on the whole. */
  boolean solve() {
    if (minimise(Map.of(widest, 1.0))) {
      minimise(distances);
    }
    return solution != null;
  }

  /** Minimises a sum, and holds later solutions to its minimum. */
  private boolean minimise(Map<Variable, Double> weights) {
    Expression objective = model.addExpression().weight(1);
    weights.forEach(objective::set);
    Optimisation.Result result = model.minimise();
    if (!result.getState().isFeasible()) {
      return false;
    }
    solution = result;
    objective.weight(0).upper(result.getValue() + SLACK);
    return true;
  }

  private Fraction value(Object owner, String factor) {
    Unknown unknown = requireNonNull(unknowns.get(new Key(owner, factor)));
    Optimisation.Result result = requireNonNull(solution);
    return Fraction.near(
        result.doubleValue(model.indexOf(unknown.above()))
            - result.doubleValue(model.indexOf(unknown.below())));
  }

  /** Returns the map of a loop, or of an array by its name, with the offset that was found. */
  LineMap map(Object owner, LineMap old) {
    Map<String, Fraction> growth = new LinkedHashMap<>();
    double offset = value(owner, ONE).value();
    for (Map.Entry<String, Long> parameter : parameters.entrySet()) {
      Fraction factor = value(owner, parameter.getKey());
      growth.put(parameter.getKey(), factor);
      offset += factor.value() * parameter.getValue();
    }
    return new LineMap(old.slope(), offset, growth);
  }
}
