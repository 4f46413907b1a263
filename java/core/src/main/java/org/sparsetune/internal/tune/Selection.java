package org.sparsetune.internal.tune;

import java.util.Map;
import java.util.function.Supplier;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.tile.Recipe;

/**
 * A selector's answer.
 *
 * @param evidence puts the features into words, which takes a new JVM longer than choosing does
 * @param timed whether it took measurements, which are not worth repeating for new values
 */
public record Selection(
    BottleneckClass bottleneck,
    Map<String, Double> features,
    Supplier<String> evidence,
    Recipe recipe,
    boolean timed) {}
