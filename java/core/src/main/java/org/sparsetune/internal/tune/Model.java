package org.sparsetune.internal.tune;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.StringTokenizer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.sparsetune.internal.format.Formats;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.Facts;
import org.sparsetune.internal.format.survey.Feature;

/**
 * A decision tree, as one rule for each leaf, and a formula for the gain over plain CSR.
 * docs/selection.md gives the text format.
 *
 * @param gain the weights of {@link #gainTerms}, whose sum is the gain's logarithm
 */
public record Model(List<Model.Rule> rules, List<Double> gain) {
  private static final String FORMAT = "sparsetune-model 1";
  private static final int GAIN_TERMS = 5;

  public record Condition(Feature feature, boolean above, double threshold) {
    boolean holds(Facts facts) {
      return (facts.get(feature) > threshold) == above;
    }

    @Override
    public String toString() {
      return feature.label() + (above ? " > " : " <= ") + threshold;
    }
  }

  public record Rule(BottleneckClass bottleneck, List<Condition> conditions) {
    Map<String, Double> features(Facts facts) {
      Map<String, Double> values = new LinkedHashMap<>();
      for (Condition c : conditions) {
        values.put(c.feature().label(), facts.get(c.feature()));
      }
      return Collections.unmodifiableMap(values);
    }

    /** Returns the conditions, each with the matrix's own value. */
    String evidence(Map<String, Double> features) {
      StringJoiner text = new StringJoiner(", ").setEmptyValue("no feature points to another");
      for (Condition c : conditions) {
        text.add(
            String.format(
                Locale.ROOT,
                "%s %.3g %s %.3g",
                c.feature().label(),
                features.get(c.feature().label()),
                c.above() ? ">" : "<=",
                c.threshold()));
      }
      return text.toString();
    }
  }

  /** Returns the first rule whose conditions all hold. */
  public Rule match(Facts facts) {
    for (Rule rule : rules) {
      boolean holds = true;
      for (Condition condition : rule.conditions()) {
        holds = holds && condition.holds(facts);
      }
      if (holds) {
        return rule;
      }
    }
    return new Rule(BottleneckClass.COMPUTE, List.of());
  }

  /** Returns the quantities in which the gain's logarithm is taken to be linear. */
  public static double[] gainTerms(
      BottleneckClass bottleneck, double rowMean, double bytesPerNonzero, double gatheredShare) {
    return new double[] {
      1,
      1 / Math.sqrt(1 + rowMean),
      Math.log(Math.clamp(bytesPerNonzero, 1, 12)),
      gatheredShare,
      bottleneck == BottleneckClass.LATENCY ? 1 : 0
    };
  }

  public double predictGain(double[] terms) {
    return Math.exp(IntStream.range(0, GAIN_TERMS).mapToDouble(i -> gain.get(i) * terms[i]).sum());
  }

  /** Reads the text that {@link #toString} writes. */
  public static Model parse(String text) {
    List<Rule> rules = new ArrayList<>();
    List<Double> gain = new ArrayList<>();
    boolean started = false;
    int number = 0;
    for (String line : text.replace("\uFEFF", "").lines().toList()) {
      number++;
      StringTokenizer words =
          new StringTokenizer(line.split("#", -1)[0].toLowerCase(Locale.ROOT), " \t,:");
      if (!words.hasMoreTokens()) {
        continue;
      }
      try {
        String first = words.nextToken();
        if (!started) {
          started = words.countTokens() == 1 && FORMAT.equals(first + " " + words.nextToken());
          require(started, "expected '" + FORMAT + "'");
        } else if (first.equals("gain")) {
          require(
              gain.isEmpty() && words.countTokens() == GAIN_TERMS,
              "expected one gain line, of " + GAIN_TERMS + " numbers");
          IntStream.range(0, GAIN_TERMS).forEach(_ -> gain.add(finite(words.nextToken())));
        } else {
          rules.add(
              new Rule(named(List.of(BottleneckClass.values()), first), parseConditions(words)));
        }
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "line " + number + " of the model: " + e.getMessage(), e);
      }
    }
    require(!rules.isEmpty() && !gain.isEmpty(), "a model needs a gain line and at least one rule");
    return new Model(List.copyOf(rules), List.copyOf(gain));
  }

  private static List<Condition> parseConditions(StringTokenizer words) {
    String expected = "expected conditions like 'row_mean > 4' or 'row_mean <= 4'";
    require(words.countTokens() % 3 == 0, expected);
    List<Condition> conditions = new ArrayList<>();
    while (words.hasMoreTokens()) {
      Feature feature = named(Formats.features(), words.nextToken());
      String relation = words.nextToken();
      require(relation.equals(">") || relation.equals("<="), expected);
      conditions.add(new Condition(feature, relation.equals(">"), finite(words.nextToken())));
    }
    return List.copyOf(conditions);
  }

  private static <E> E named(List<E> values, String name) {
    for (E value : values) {
      if (String.valueOf(value).equalsIgnoreCase(name)) {
        return value;
      }
    }
    throw new IllegalArgumentException("'" + name + "' is none of " + values);
  }

  private static double finite(String word) {
    double value = Double.parseDouble(word);
    require(Double.isFinite(value), "a number is too large");
    return value;
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(FORMAT + "\ngain:");
    gain.forEach(weight -> text.append(' ').append(weight));
    for (Rule rule : rules) {
      text.append('\n').append(rule.bottleneck()).append(':');
      text.append(rule.conditions().stream().map(c -> " " + c).collect(Collectors.joining(",")));
    }
    return text.append('\n').toString();
  }
}
