/**
 * Keeps blocks on Spark's executors between jobs, and asks them questions. It knows what a job may
 * carry, where each block is, and when to free it, but nothing of matrices.
 */
@NullMarked
package org.sparsetune.spark.internal.cluster;

import org.jspecify.annotations.NullMarked;
