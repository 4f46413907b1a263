package org.sparsetune.bench;

import java.util.List;
import java.util.function.Function;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.MatrixFeature;

/** A way to learn classes from some of the inputs. */
interface Learner {
  Function<Observation, BottleneckClass> fit(
      List<Observation> training, List<MatrixFeature> inputs);
}
