package org.sparsetune.layout.internal.nest;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * A sum of whole multiples of loop variables, and a constant. Overflow throws.
 *
 * @param constant includes the parameters, at their values
 * @param parameters how the constant would grow with each parameter
 */
public record Affine(
    SortedMap<String, Long> terms, long constant, SortedMap<String, Long> parameters) {
  private static final SortedMap<String, Long> NONE = Collections.emptySortedMap();

  public static Affine of(long constant) {
    return new Affine(NONE, constant, NONE);
  }

  public static Affine of(String variable) {
    return new Affine(new TreeMap<>(Map.of(variable, 1L)), 0, NONE);
  }

  public static Affine parameter(String name, long value) {
    return new Affine(NONE, value, new TreeMap<>(Map.of(name, 1L)));
  }

  public long coefficient(String variable) {
    return terms.getOrDefault(variable, 0L);
  }

  public boolean uses(String variable) {
    return terms.containsKey(variable);
  }

  /** Returns the greatest divisor of its variables' factors; or 0, if it has none. */
  public long commonFactor() {
    long divisor = 0;
    for (long factor : terms.values()) {
      divisor = Polyhedra.gcd(divisor, factor);
    }
    return divisor;
  }

  public boolean isConstant() {
    return terms.isEmpty();
  }

  public Affine plus(long more) {
    return new Affine(terms, Math.addExact(constant, more), parameters);
  }

  /** Returns this plus a multiple of another. */
  public Affine plus(long factor, Affine other) {
    return new Affine(
        sum(terms, factor, other.terms),
        Math.addExact(constant, Math.multiplyExact(factor, other.constant)),
        sum(parameters, factor, other.parameters));
  }

  private static SortedMap<String, Long> sum(
      SortedMap<String, Long> first, long factor, SortedMap<String, Long> second) {
    if (second.isEmpty()) {
      return first;
    }
    SortedMap<String, Long> sum = new TreeMap<>(first);
    second.forEach(
        (name, coefficient) ->
            sum.merge(name, Math.multiplyExact(factor, coefficient), Math::addExact));
    sum.values().removeIf(coefficient -> coefficient == 0);
    return sum;
  }

  public Affine minus(Affine other) {
    return plus(-1, other);
  }

  public Affine times(long factor) {
    return of(0).plus(factor, this);
  }

  public Affine without(String variable) {
    return plus(-coefficient(variable), of(variable));
  }

  /** Returns the same sum with the parameters fixed at their values. */
  public Affine fixed() {
    return new Affine(terms, constant, NONE);
  }

  /** Replaces all the given variables at once. */
  public Affine with(Map<String, Affine> values) {
    Affine result = this;
    for (Map.Entry<String, Long> term : terms.entrySet()) {
      Affine value = values.get(term.getKey());
      if (value != null) {
        result = result.plus(term.getValue(), value.minus(of(term.getKey())));
      }
    }
    return result;
  }

  /** Returns a bound from above within some loops, outermost first, that bind its variables. */
  public long highest(List<Loop> loops) {
    Affine bound = this;
    for (Loop loop : loops.reversed()) {
      long factor = bound.coefficient(loop.variable());
      if (factor != 0) {
        bound =
            bound.without(loop.variable()).plus(factor, factor > 0 ? loop.last() : loop.first());
      }
    }
    return bound.constant;
  }

  public long lowest(List<Loop> loops) {
    return -times(-1).highest(loops);
  }

  /** Writes it as C, given the C for each variable. */
  public String text(UnaryOperator<String> name) {
    StringBuilder text = new StringBuilder();
    terms.forEach(
        (variable, factor) ->
            append(
                text,
                factor,
                (Math.abs(factor) == 1 ? "" : Math.abs(factor) + " * ") + name.apply(variable)));
    if (constant != 0 || isConstant()) {
      append(text, constant, String.valueOf(Math.abs(constant)));
    }
    return text.toString();
  }

  private static void append(StringBuilder text, long sign, String magnitude) {
    text.append(text.isEmpty() ? (sign < 0 ? "-" : "") : sign < 0 ? " - " : " + ")
        .append(magnitude);
  }

  @Override
  public String toString() {
    return text(name -> name);
  }
}
