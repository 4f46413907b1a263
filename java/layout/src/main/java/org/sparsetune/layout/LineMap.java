package org.sparsetune.layout;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * An affine map of a loop's iterations, or of an array's indices, onto the line of virtual
 * processors.
 */
record LineMap(List<Fraction> slopes, Map<String, Fraction> parameters, Fraction constant) {
  /** Returns the one dimension that the map depends on, or -1 if there are none or several. */
  int dimension() {
    int[] used =
        IntStream.range(0, slopes.size()).filter(d -> slopes.get(d).numerator() != 0).toArray();
    return used.length == 1 ? used[0] : -1;
  }

  double offset(Map<String, Affine> values) {
    return constant.value()
        + parameters.entrySet().stream()
            .mapToDouble(
                term ->
                    term.getValue().value() * requireNonNull(values.get(term.getKey())).constant())
            .sum();
  }

  String text(List<String> indices) {
    Map<String, Fraction> terms = new LinkedHashMap<>();
    IntStream.range(0, slopes.size()).forEach(d -> terms.put(" " + indices.get(d), slopes.get(d)));
    parameters.forEach((name, factor) -> terms.put(" " + name, factor));
    terms.put("", constant);
    String sum =
        terms.entrySet().stream()
            .filter(term -> term.getValue().numerator() != 0)
            .map(term -> (term.getValue() + term.getKey()).replaceFirst("^(-?)1 ", "$1"))
            .collect(joining(" + "));
    return sum.isEmpty() ? "0" : sum.replace("+ -", "- ");
  }
}
