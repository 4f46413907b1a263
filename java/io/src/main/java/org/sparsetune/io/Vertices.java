package org.sparsetune.io;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Numbers the vertices of an edge list in the order in which their names first come. */
final class Vertices {
  /** As programs print a float. "007" and "1e5" could be codes, so they do not match. */
  private static final Pattern FLOAT =
      Pattern.compile("(?U)-?(?!0\\d)(\\d{1,30})(\\.\\d{1,30}|,00?)?([eE][+-]\\d\\d?)?");

  private static final Pattern THOUSANDS = Pattern.compile("(?!0.)\\d{1,3}([., ']\\d{3})*+");

  final List<String> names = new ArrayList<>();
  private final Map<String, Integer> numbers = new HashMap<>();

  int number(String name) {
    return numbers.computeIfAbsent(
        name,
        _ -> {
          names.add(name);
          return names.size() - 1;
        });
  }

  /** Returns "1" for "1.0", "1e+00" and a full-width 1. Any other name stays as it is. */
  static String plain(String name) {
    if (!FLOAT.matcher(name).matches()) {
      return name;
    }
    BigDecimal value = new BigDecimal(name.replace(',', '.')).stripTrailingZeros();
    return value.scale() > 0 ? name : value.toPlainString();
  }

  static boolean isFraction(String name) {
    return name.contains(".") && FLOAT.matcher(name).matches() && plain(name).equals(name);
  }

  /**
   * Makes one vertex of "1" and "1.0", as pandas, R and NumPy write a column of floats, and
   * renumbers the edges. Where some name is a fraction, such as the version 1.1, names are text.
   */
  Vertices mergeSpellings(Batch edges) {
    UnaryOperator<String> respell =
        hasThousands(edges.rows, edges.size) || hasThousands(edges.columns, edges.size)
            ? name -> name.replaceAll("\\D", "")
            : names.stream().anyMatch(Vertices::isFraction) ? name -> name : Vertices::plain;
    if (names.stream().allMatch(name -> respell.apply(name).equals(name))) {
      return this;
    }
    Vertices merged = new Vertices();
    int[] renumbered = names.stream().map(respell).mapToInt(merged::number).toArray();
    for (int k = 0; k < edges.size; k++) {
      edges.rows[k] = renumbered[edges.rows[k]];
      edges.columns[k] = renumbered[edges.columns[k]];
    }
    return merged;
  }

  /** "3.000" is 3 in a column of floats, but 3000 in one that also holds "12". */
  private boolean hasThousands(int[] ends, int count) {
    return names.stream().allMatch(THOUSANDS.asMatchPredicate())
        && Arrays.stream(ends, 0, count).anyMatch(vertex -> names.get(vertex).length() <= 3)
        && Arrays.stream(ends, 0, count).anyMatch(vertex -> names.get(vertex).length() > 3);
  }
}
