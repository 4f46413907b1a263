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
import java.util.stream.Collectors;
import org.sparsetune.internal.format.slices.SliceFormat;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.Facts;
import org.sparsetune.internal.format.survey.Feature;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.tune.Profile;

/**
 * What training knows of one matrix on one machine: a line of a measurements file.
 *
 * @param collection where the matrix came from
 * @param numbers the selector's inputs, the profiler's ratios and each recipe's results, by column
 */
record Observation(String name, String collection, Map<String, Double> numbers) implements Facts {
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

  /** A feature that is newer than the measurement counts as 0, so its format is not chosen. */
  @Override
  public double get(Feature feature) {
    return numbers.getOrDefault(feature.label(), 0.0);
  }

  /** Returns the class that the profiler measured. */
  BottleneckClass label() {
    return new Profile(get("noxmiss"), get("inflate"), get("balance")).bottleneck();
  }

  /** Returns a recipe's speed over plain CSR's. One that was not worth timing counts as DIRECT. */
  double gain(Format format) {
    return result("gain", format);
  }

  double result(String kind, Format format) {
    return get(
        kind
            + ":"
            + (numbers.getOrDefault("gain:" + format.label(), 0.0) > 0
                    ? format
                    : SliceFormat.DIRECT)
                .label());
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
