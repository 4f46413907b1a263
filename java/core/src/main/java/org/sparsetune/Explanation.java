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
 * @param predictedGain an estimate of the speed-up over plain CSR
 * @param predictedSeconds an estimate of one multiply's time
 * @param runnerUp the next best recipe, and by how much it was predicted to lose; or "none"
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
    double predictedGain,
    double predictedSeconds,
    String runnerUp) {

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        """
        bottleneck: %s: plain CSR %s
        evidence:   %s
        recipe:     %s
        runner-up:  %s
        back end:   %s, %s, %d %s (%s)
        memory:     %.1f bytes a nonzero
        predicted:  %,.1f us a multiply, %.1fx plain CSR\
        """,
        bottleneck,
        switch (bottleneck) {
          case LATENCY -> "waits for cache misses on x";
          case BANDWIDTH -> "waits for the matrix to be read";
          case IMBALANCE -> "gives some threads more work than others";
          case COMPUTE -> "is limited by its instructions and branches";
        },
        evidence,
        recipe,
        runnerUp,
        backend,
        isa,
        threads,
        threads == 1 ? "thread" : "threads",
        backendReason,
        bytesPerNonzero,
        predictedSeconds * 1e6,
        predictedGain);
  }
}
