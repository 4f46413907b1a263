package org.sparsetune.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.sparsetune.internal.format.Formats;
import org.sparsetune.internal.format.csr.CsrFormat;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.Facts;
import org.sparsetune.internal.format.survey.Feature;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.runtime.Caches;
import org.sparsetune.internal.runtime.Machine;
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

  /** A feature that is newer than the measurement counts as 0. */
  @Override
  public double get(Feature feature) {
    return numbers.getOrDefault(feature.label(), 0.0);
  }

  /** Returns the class that the profiler measured. */
  BottleneckClass label() {
    return new Profile(get("noxmiss"), get("inflate"), get("balance")).bottleneck();
  }

  /** Returns whether the published method was measured too. */
  boolean isLabelled() {
    return get("noxmiss") > 0;
  }

  int threads() {
    return (int) get("threads");
  }

  /** Returns the profile that was measured with it. */
  Machine machine() {
    Map<Machine.Quantity, Double> values = new EnumMap<>(Machine.Quantity.class);
    for (Machine.Quantity quantity : Machine.Quantity.values()) {
      values.put(quantity, get(quantity.label()));
    }
    return new Machine(values);
  }

  /** Returns the profile that tuning assumes there without probes. */
  Machine typicalMachine() {
    return Machine.typical(
        new Caches(
            (long) get("l1_bytes"),
            (long) get("l2_bytes"),
            (long) get("reported_cache_bytes"),
            1,
            64,
            true));
  }

  /** Returns a format's measured seconds for one multiply, or 0 if it was not worth timing. */
  double seconds(Format format) {
    return numbers.getOrDefault("multiply:" + format.label(), 0.0);
  }

  double encodingSeconds(Format format) {
    return get("encode:" + format.label());
  }

  List<Format> timedFormats() {
    return Formats.ALL.stream().filter(format -> seconds(format) > 0).toList();
  }

  /** Returns a format's speed over plain CSR's. */
  double gain(Format format) {
    return seconds(CsrFormat.BASELINE) / seconds(format);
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
