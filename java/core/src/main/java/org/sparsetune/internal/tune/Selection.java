package org.sparsetune.internal.tune;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.format.tile.Recipe;

/**
 * A selector's answer.
 *
 * @param chosen the format, and what was predicted of it
 * @param runnerUp the next best with another strategy, if several were priced
 * @param baselineSeconds the predicted time of plain CSR
 * @param timed whether it took measurements, which are not worth repeating for new values
 */
public record Selection(
    Diagnosis diagnosis,
    Recipe recipe,
    Forecaster.Forecast chosen,
    Forecaster.@Nullable Forecast runnerUp,
    double baselineSeconds,
    boolean timed) {}
