package org.sparsetune.internal.select;

import java.util.Map;
import java.util.function.Supplier;
import org.sparsetune.Bottleneck;
import org.sparsetune.internal.backend.Recipe;

/**
 * A selector's answer.
 *
 * @param evidence puts the features into words, which takes a new JVM longer than choosing does
 */
public record Selection(
    Bottleneck bottleneck,
    Map<String, Double> features,
    Supplier<String> evidence,
    Recipe recipe) {}
