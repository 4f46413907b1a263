package org.sparsetune.internal.tune;

import java.util.List;
import java.util.Map;
import org.sparsetune.internal.format.survey.Estimate;
import org.sparsetune.internal.format.survey.Format;

/**
 * Predicts times from the terms of an {@link Estimate}.
 *
 * @param weights by the terms' names; one that was never trained has the weight 1
 */
public record CostModel(Map<String, Double> weights) {
  /** Returns the terms of one multiply. */
  public static List<Estimate.Term> multiplyTerms(Format format, Estimate fresh) {
    format.countMultiply(fresh);
    return fresh.finishMultiply();
  }

  public static List<Estimate.Term> encodingTerms(Format format, Estimate fresh) {
    format.countEncoding(fresh);
    return fresh.terms();
  }

  /** Computing and streaming overlap, but never perfectly. */
  public double seconds(List<Estimate.Term> terms) {
    double compute = 0;
    double stream = 0;
    double wait = 0;
    for (Estimate.Term term : terms) {
      double seconds = term.seconds() * weights.getOrDefault(term.name(), 1.0);
      compute += term.kind() == Estimate.Kind.COMPUTE ? seconds : 0;
      stream += term.kind() == Estimate.Kind.STREAM ? seconds : 0;
      wait += term.kind() == Estimate.Kind.WAIT ? seconds : 0;
    }
    return wait + Math.sqrt(compute * compute + stream * stream);
  }
}
