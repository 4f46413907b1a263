package org.sparsetune.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.sparsetune.Bottleneck;
import org.sparsetune.internal.select.Candidate;
import org.sparsetune.internal.select.Input;
import org.sparsetune.internal.select.Profile;

/**
 * What training knows of one matrix on one machine: a line of a measurements file.
 *
 * @param collection where the matrix came from
 * @param numbers the selector's inputs, the profiler's ratios and each recipe's results, by column
 */
record Observation(String name, String collection, Map<String, Double> numbers)
    implements ToDoubleFunction<Input> {
  static List<Observation> read(Path file) throws IOException {
    List<Observation> all = new ArrayList<>();
    for (Map<String, String> row : Manifest.table(file)) {
      String name = requireNonNull(row.remove("name"), "name");
      String collection = requireNonNull(row.remove("collection"), "collection");
      Map<String, Double> numbers = new LinkedHashMap<>();
      row.forEach((column, text) -> numbers.put(column, Double.parseDouble(text)));
      all.add(new Observation(name, collection, numbers));
    }
    return all;
  }

  String header() {
    return "name\tcollection\t" + String.join("\t", numbers.keySet());
  }

  String line() {
    return numbers.values().stream()
        .map(v -> new BigDecimal(v, new MathContext(4)).stripTrailingZeros().toString())
        .collect(Collectors.joining("\t", name + "\t" + collection + "\t", ""));
  }

  double get(String column) {
    return requireNonNull(numbers.get(column), column);
  }

  @Override
  public double applyAsDouble(Input input) {
    return get(input.label());
  }

  /** Returns the class that the profiler measured. */
  Bottleneck label() {
    return new Profile(get("noxmiss"), get("inflate"), get("balance")).bottleneck();
  }

  /** Returns a recipe's speed over plain CSR's. One that was not worth timing counts as DIRECT. */
  double gain(Candidate candidate) {
    return result("gain", candidate);
  }

  double result(String kind, Candidate candidate) {
    return get(
        kind + ":" + (get("gain:" + candidate.label()) > 0 ? candidate : Candidate.DIRECT).label());
  }

  /** Relatives share a collection, or the letters that their names start with. */
  boolean isRelatedTo(Observation other) {
    return collection.equals(other.collection) || stem().equals(other.stem());
  }

  private String stem() {
    int end = name.startsWith("gen:") ? 4 : 1;
    while (end < name.length() && Character.isLetter(name.charAt(end))) {
      end++;
    }
    return name.substring(0, end);
  }
}
