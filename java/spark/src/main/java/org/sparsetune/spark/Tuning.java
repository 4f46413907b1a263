package org.sparsetune.spark;

import java.io.Serializable;
import org.sparsetune.Backend;
import org.sparsetune.Options;
import org.sparsetune.Selector;

/** The part of {@link Options} that travels to the executors. */
record Tuning(Backend backend, boolean reproducible, long expectedCalls, Selector selector)
    implements Serializable {
  static Tuning of(Options options) {
    return new Tuning(
        options.backend(), options.reproducible(), options.expectedCalls(), options.selector());
  }

  Options with(int threads) {
    return Options.defaults()
        .backend(backend)
        .reproducible(reproducible)
        .expectedCalls(expectedCalls)
        .selector(selector)
        .threads(threads);
  }
}
