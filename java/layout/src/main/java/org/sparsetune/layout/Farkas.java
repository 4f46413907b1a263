package org.sparsetune.layout;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ojalgo.optimisation.Expression;
import org.ojalgo.optimisation.ExpressionsBasedModel;
import org.ojalgo.optimisation.Optimisation;
import org.ojalgo.optimisation.Variable;

/**
 * The linear program for one group. Its unknowns are the coefficients of the maps. By Farkas'
 * lemma, a bound on an access's distance holds on its whole domain, for all parameters, just if the
 * slack is a sum of the domain's constraints with weights that are not negative.
 */
final class Farkas {
  private static final String ONE = "";
  private static final double SLACK = 1e-9;

  /** A coefficient of either sign, as a difference of two that are not negative. */
  private record Unknown(Variable above, Variable below) {}

  /** Whose map a coefficient is in, a loop or an array's name, and what it multiplies. */
  private record Key(Object owner, String factor) {}

  private final ExpressionsBasedModel model = new ExpressionsBasedModel();
  private final Map<Key, Unknown> unknowns = new LinkedHashMap<>();
  private final List<Variable> distances = new ArrayList<>();
  private final Set<String> parameters;
  private final Variable widest = model.addVariable().lower(0);
  private Optimisation.@Nullable Result solution;

  /** The anchor's iteration i runs on processor i, which rules out the map that puts all on one. */
  Farkas(List<Site> sites, Loop anchor, Set<String> parameters, double mostDistance) {
    this.parameters = parameters;
    widest.upper(mostDistance);
    sites.forEach(this::bound);
    for (String factor :
        Stream.concat(Stream.of(anchor.variable(), ONE), parameters.stream()).toList()) {
      add(
          model.addExpression().level(factor.equals(anchor.variable()) ? 1 : 0),
          new Key(anchor, factor),
          1);
    }
  }

  private void add(Expression row, Key key, long factor) {
    Unknown unknown =
        unknowns.computeIfAbsent(
            key, _ -> new Unknown(model.addVariable().lower(0), model.addVariable().lower(0)));
    row.add(unknown.above(), factor).add(unknown.below(), -factor);
  }

  private void bound(Site site) {
    Loop loop = site.sharedLoop().orElseThrow();
    Variable distance = model.addVariable().lower(0);
    distances.add(distance);
    model.addExpression().lower(0).set(widest, 1).set(distance, -1);
    List<Affine> domain =
        Stream.concat(site.constraints(), parameters.stream().map(Affine::of)).toList();
    List<String> offsets = Stream.concat(Stream.of(ONE), parameters.stream()).toList();
    for (int sign : new int[] {1, -1}) {
      // distance + sign (loop's map - array's map) - weighted constraints, term by term.
      Map<String, Expression> rows = new HashMap<>();
      Function<String, Expression> row =
          term ->
              rows.computeIfAbsent(
                  term,
                  _ ->
                      term.equals(ONE)
                          ? model.addExpression().lower(0)
                          : model.addExpression().level(0));
      row.apply(ONE).add(distance, 1);
      add(row.apply(loop.variable()), new Key(loop, loop.variable()), sign);
      for (String term : offsets) {
        add(row.apply(term), new Key(loop, term), sign);
        add(row.apply(term), new Key(site.access().array(), term), -sign);
      }
      for (int d = 0; d < site.access().subscripts().size(); d++) {
        Key key = new Key(site.access().array(), String.valueOf(d));
        forEachTerm(
            site.access().subscripts().get(d),
            (term, factor) -> add(row.apply(term), key, -sign * factor));
      }
      for (Affine constraint : domain) {
        Variable weight = model.addVariable().lower(0);
        forEachTerm(constraint, (term, factor) -> row.apply(term).add(weight, -factor));
      }
    }
  }

  private static void forEachTerm(Affine sum, BiConsumer<String, Long> action) {
    sum.terms().forEach(action);
    action.accept(ONE, sum.constant());
  }

  boolean isFeasible() {
    return solution != null || minimise(Map.of(widest, 1.0));
  }

  /**
   * Among the maps of least distance, takes those whose accesses are nearest, and of those the
   * simplest.
   */
  void refine() {
    Map<Variable, Double> sizes = new LinkedHashMap<>();
    unknowns.forEach(
        (key, unknown) -> {
          // An outer dimension is the better one to cut.
          double weight =
              key.factor().matches("\\d+") ? 1 + 0.01 * Integer.parseInt(key.factor()) : 1;
          sizes.put(unknown.above(), weight);
          sizes.put(unknown.below(), weight);
        });
    Map<Variable, Double> all = new LinkedHashMap<>();
    distances.forEach(distance -> all.put(distance, 1.0));
    if (minimise(all)) {
      minimise(sizes);
    }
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

  private double value(Variable variable) {
    return requireNonNull(solution).doubleValue(model.indexOf(variable));
  }

  private Fraction value(Object owner, String factor) {
    Unknown unknown = requireNonNull(unknowns.get(new Key(owner, factor)));
    return Fraction.near(value(unknown.above()) - value(unknown.below()));
  }

  Fraction distance() {
    return Fraction.near(distances.stream().mapToDouble(this::value).max().orElse(0));
  }

  /**
   * Returns the map of a loop, whose one factor is its variable, or of an array, whose factors are
   * "0", "1" and so on.
   */
  LineMap map(Object owner, List<String> factors) {
    Map<String, Fraction> offsets = new LinkedHashMap<>();
    parameters.forEach(parameter -> offsets.put(parameter, value(owner, parameter)));
    return new LineMap(
        factors.stream().map(factor -> value(owner, factor)).toList(), offsets, value(owner, ONE));
  }
}
