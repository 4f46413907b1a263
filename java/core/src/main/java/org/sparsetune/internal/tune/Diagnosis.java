package org.sparsetune.internal.tune;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.Facts;
import org.sparsetune.internal.format.survey.Feature;
import org.sparsetune.internal.format.survey.Symptom;

/** A classifier's answer, with the values that led to it. */
public record Diagnosis(BottleneckClass bottleneck, Map<Symptom, Double> values) {
  static Diagnosis of(BottleneckClass bottleneck, List<Feature> used, Facts facts) {
    Map<Symptom, Double> values = new LinkedHashMap<>();
    for (Feature feature : used) {
      values.put(feature, facts.get(feature));
    }
    return new Diagnosis(bottleneck, values);
  }

  public Map<String, Double> byLabel() {
    Map<String, Double> labelled = new LinkedHashMap<>();
    values.forEach((evidence, value) -> labelled.put(evidence.label(), value));
    return Collections.unmodifiableMap(labelled);
  }

  public String inWords() {
    StringJoiner text = new StringJoiner("; ").setEmptyValue("no feature points to another");
    values.forEach((evidence, value) -> text.add(evidence.describe(value)));
    return text.toString();
  }
}
