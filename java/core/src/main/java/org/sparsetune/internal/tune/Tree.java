package org.sparsetune.internal.tune;

import java.util.ArrayList;
import java.util.List;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.Facts;
import org.sparsetune.internal.format.survey.Feature;

/** A decision tree, as one rule for each leaf. */
public record Tree(List<Tree.Rule> rules) {
  public record Condition(Feature feature, boolean above, double threshold) {}

  public record Rule(BottleneckClass bottleneck, List<Condition> conditions) {
    private boolean holds(Facts facts) {
      for (Condition c : conditions) {
        if ((facts.get(c.feature()) > c.threshold()) != c.above()) {
          return false;
        }
      }
      return true;
    }
  }

  /** Answers by the first rule whose conditions all hold. */
  public Diagnosis classify(Facts facts) {
    for (Rule rule : rules) {
      if (rule.holds(facts)) {
        List<Feature> used = new ArrayList<>();
        for (Condition condition : rule.conditions()) {
          used.add(condition.feature());
        }
        return Diagnosis.of(rule.bottleneck(), used, facts);
      }
    }
    return Diagnosis.of(BottleneckClass.COMPUTE, List.of(), facts);
  }
}
