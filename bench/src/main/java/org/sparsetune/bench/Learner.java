package org.sparsetune.bench;

import java.util.List;
import java.util.function.Function;
import org.sparsetune.Bottleneck;
import org.sparsetune.internal.select.Input;

/** A way to learn classes from some of the inputs. */
interface Learner {
  Function<Observation, Bottleneck> fit(List<Observation> training, List<Input> inputs);
}
