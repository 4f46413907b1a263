package org.sparsetune.layout.internal.place;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Puts a loop's iteration x, or an array's index x, at {@code slope * x + offset} on the line of
 * virtual processors.
 *
 * @param offset includes the parameters, at their values
 * @param parameters how the offset would grow with each
 */
record LineMap(Fraction slope, double offset, Map<String, Fraction> parameters) {
  double at(long index) {
    return slope.value() * index + offset;
  }

  String text(String index, Map<String, Long> values) {
    Map<String, Fraction> terms = new LinkedHashMap<>(Map.of(" " + index, slope));
    double constant = offset;
    for (Map.Entry<String, Fraction> term : parameters.entrySet()) {
      terms.put(" " + term.getKey(), term.getValue());
      constant -= term.getValue().value() * requireNonNull(values.get(term.getKey()));
    }
    terms.put("", Fraction.near(constant));
    return terms.entrySet().stream()
        .filter(term -> term.getValue().numerator() != 0)
        .map(term -> (term.getValue() + term.getKey()).replaceFirst("^(-?)1 ", "$1"))
        .collect(joining(" + "))
        .replace("+ -", "- ");
  }
}
