/**
 * Chooses a format for a matrix. It measures the machine, predicts each format's time, and may time
 * a few of them. {@link org.sparsetune.internal.tune.TunedOperator} is the result.
 */
package org.sparsetune.internal.tune;
