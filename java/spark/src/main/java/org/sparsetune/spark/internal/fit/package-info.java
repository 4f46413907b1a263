/**
 * Least squares on a tall matrix, with an estimate of the error. {@code LeastSquares} runs one
 * solve, and {@code Fit} gives the verdict.
 */
@NullMarked
package org.sparsetune.spark.internal.fit;

import org.jspecify.annotations.NullMarked;
