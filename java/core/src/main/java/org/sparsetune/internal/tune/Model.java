package org.sparsetune.internal.tune;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.StringTokenizer;
import java.util.function.Consumer;
import org.sparsetune.internal.format.Formats;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.Feature;
import org.sparsetune.internal.runtime.TextLines;

/**
 * All that training has learnt. docs/selection.md gives the text format.
 *
 * @param gain a line of format 1, which is kept but no longer used; empty in format 2
 */
public record Model(Tree tree, Bayes bayes, CostModel costs, List<Double> gain) {
  private static final String FORMAT = "sparsetune-model";
  private static final int GAIN_TERMS = 5;

  /** Returns this model, with another's parts for those that it lacks. */
  public Model completedBy(Model other) {
    return new Model(
        tree,
        bayes.classes().isEmpty() ? other.bayes : bayes,
        costs.weights().isEmpty() ? other.costs : costs,
        gain);
  }

  /** Reads the text that {@link #toString} writes. */
  public static Model parse(String text) {
    Reader reader = new Reader();
    TextLines.read(text, "model", reader);
    TextLines.require(!reader.rules.isEmpty(), "a model needs at least one rule");
    TextLines.require(
        reader.version > 1 || !reader.gain.isEmpty(), "a model of format 1 needs a gain line");
    return new Model(
        new Tree(List.copyOf(reader.rules)),
        new Bayes(List.copyOf(reader.classes)),
        new CostModel(reader.weights),
        List.copyOf(reader.gain));
  }

  private static final class Reader implements Consumer<StringTokenizer> {
    final List<Feature> features = Formats.features();
    final List<Tree.Rule> rules = new ArrayList<>();
    final List<Bayes.Likelihood> classes = new ArrayList<>();
    final Map<String, Double> weights = new LinkedHashMap<>();
    final List<Double> gain = new ArrayList<>();
    int version;

    @Override
    public void accept(StringTokenizer words) {
      if (version == 0) {
        version = TextLines.version(words, FORMAT, 2);
        return;
      }
      String first = words.nextToken();
      if (version == 1 && first.equals("gain")) {
        TextLines.require(
            gain.isEmpty() && words.countTokens() == GAIN_TERMS,
            "expected one gain line, of " + GAIN_TERMS + " numbers");
        while (words.hasMoreTokens()) {
          gain.add(TextLines.number(words.nextToken()));
        }
      } else if (version > 1 && first.equals("cost")) {
        TextLines.require(words.countTokens() == 2, "expected a line like 'cost gather: 0.9'");
        weights.put(words.nextToken(), positive(words));
      } else if (version > 1 && first.equals("bayes")) {
        classes.add(likelihood(words));
      } else {
        rules.add(new Tree.Rule(bottleneck(first), conditions(words)));
      }
    }

    private static BottleneckClass bottleneck(String word) {
      return TextLines.named(List.of(BottleneckClass.values()), word);
    }

    private static double positive(StringTokenizer words) {
      double value = TextLines.number(words.nextToken());
      TextLines.require(value > 0, "a weight, a share or a deviation must be above 0");
      return value;
    }

    private Bayes.Likelihood likelihood(StringTokenizer words) {
      TextLines.require(
          words.countTokens() % 3 == 2,
          "expected a line like 'bayes LATENCY 0.1: row_mean 2.1 0.7'");
      BottleneckClass bottleneck = bottleneck(words.nextToken());
      double prior = positive(words);
      List<Bayes.Normal> normals = new ArrayList<>();
      while (words.hasMoreTokens()) {
        normals.add(
            new Bayes.Normal(
                TextLines.named(features, words.nextToken()),
                TextLines.number(words.nextToken()),
                positive(words)));
      }
      return new Bayes.Likelihood(bottleneck, prior, List.copyOf(normals));
    }

    private List<Tree.Condition> conditions(StringTokenizer words) {
      String expected = "expected conditions like 'row_mean > 4' or 'row_mean <= 4'";
      TextLines.require(words.countTokens() % 3 == 0, expected);
      List<Tree.Condition> conditions = new ArrayList<>();
      while (words.hasMoreTokens()) {
        Feature feature = TextLines.named(features, words.nextToken());
        String relation = words.nextToken();
        TextLines.require(relation.equals(">") || relation.equals("<="), expected);
        conditions.add(
            new Tree.Condition(feature, relation.equals(">"), TextLines.number(words.nextToken())));
      }
      return List.copyOf(conditions);
    }
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(FORMAT + (gain.isEmpty() ? " 2" : " 1\ngain:"));
    gain.forEach(weight -> text.append(' ').append(weight));
    for (Tree.Rule rule : tree.rules()) {
      StringJoiner line = new StringJoiner(",", "\n" + rule.bottleneck() + ":", "");
      rule.conditions()
          .forEach(
              c ->
                  line.add(
                      " " + c.feature().label() + (c.above() ? " > " : " <= ") + c.threshold()));
      text.append(line);
    }
    for (Bayes.Likelihood each : bayes.classes()) {
      StringJoiner line =
          new StringJoiner(",", "\nbayes " + each.bottleneck() + " " + each.prior() + ":", "");
      each.normals()
          .forEach(n -> line.add(" " + n.feature().label() + " " + n.mean() + " " + n.deviation()));
      text.append(line);
    }
    costs.weights().forEach((name, weight) -> text.append("\ncost " + name + ": " + weight));
    return text.append('\n').toString();
  }

  /** Returns the model inside the library. */
  public static Model shipped() {
    return Shipped.MODEL;
  }

  private static final class Shipped {
    static final Model MODEL = load();

    private static Model load() {
      try (InputStream text =
          requireNonNull(Model.class.getResourceAsStream("/org/sparsetune/selector.model"))) {
        return parse(new String(text.readAllBytes(), UTF_8));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
