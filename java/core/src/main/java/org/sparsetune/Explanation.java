package org.sparsetune;

import java.util.Locale;
import java.util.Map;

/**
 * What tuning found and chose.
 *
 * @param evidence what pointed to the bottleneck
 * @param features the values that decided it, by name
 * @param recipe the strategy, each layout's share of the nonzeros, and the schedule
 * @param isa the instruction set of the native kernels, or the kind of the Java ones
 * @param bytes what the plan holds, with the scratch for one call
 * @param trafficBytes what a multiply must read and write at least
 * @param predictedGain an estimate of the speed-up over plain CSR on the native back end; 1 for CSR
 */
public record Explanation(
    Bottleneck bottleneck,
    String evidence,
    Map<String, Double> features,
    String recipe,
    Backend backend,
    String isa,
    String backendReason,
    int threads,
    long bytes,
    double bytesPerNonzero,
    long trafficBytes,
    double predictedGain) {

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        """
        bottleneck: %s (%s)
        recipe:     %s
        back end:   %s, %s, %d %s (%s)
        memory:     %.1f bytes a nonzero
        predicted:  %.1fx plain CSR\
        """,
        bottleneck,
        evidence,
        recipe,
        backend,
        isa,
        threads,
        threads == 1 ? "thread" : "threads",
        backendReason,
        bytesPerNonzero,
        predictedGain);
  }
}
