package org.sparsetune.layout;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** A sum of whole multiples of named variables, and a constant. Overflow throws. */
record Affine(SortedMap<String, Long> terms, long constant) {
  static Affine of(long constant) {
    return new Affine(Collections.emptySortedMap(), constant);
  }

  static Affine of(String variable) {
    return new Affine(new TreeMap<>(Map.of(variable, 1L)), 0);
  }

  long coefficient(String variable) {
    return terms.getOrDefault(variable, 0L);
  }

  boolean isConstant() {
    return terms.isEmpty();
  }

  Affine plus(long more) {
    return new Affine(terms, Math.addExact(constant, more));
  }

  /** Returns this plus a multiple of another. */
  Affine plus(long factor, Affine other) {
    SortedMap<String, Long> sum = new TreeMap<>(terms);
    other.terms.forEach(
        (variable, coefficient) ->
            sum.merge(variable, Math.multiplyExact(factor, coefficient), Math::addExact));
    sum.values().removeIf(coefficient -> coefficient == 0);
    return new Affine(sum, Math.addExact(constant, Math.multiplyExact(factor, other.constant)));
  }

  Affine times(long factor) {
    return of(0).plus(factor, this);
  }

  /** Replaces all the given variables at once. */
  Affine with(Map<String, Affine> values) {
    Affine result = of(constant);
    for (Map.Entry<String, Long> term : terms.entrySet()) {
      result = result.plus(term.getValue(), values.getOrDefault(term.getKey(), of(term.getKey())));
    }
    return result;
  }

  /**
   * Returns a bound from above within some loops, outermost first, which bind all its variables.
   */
  long highest(List<Loop> loops) {
    Affine bound = this;
    for (Loop loop : loops.reversed()) {
      bound =
          bound.with(
              Map.of(
                  loop.variable(),
                  bound.coefficient(loop.variable()) > 0 ? loop.end().plus(-1) : loop.first()));
    }
    return bound.constant;
  }

  long lowest(List<Loop> loops) {
    return -times(-1).highest(loops);
  }

  /** Writes it as C, with a suffix on each name. */
  String text(String suffix) {
    StringBuilder text = new StringBuilder();
    terms.forEach(
        (variable, factor) ->
            append(
                text,
                factor,
                (Math.abs(factor) == 1 ? "" : Math.abs(factor) + " * ") + variable + suffix));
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
    return text("");
  }
}
