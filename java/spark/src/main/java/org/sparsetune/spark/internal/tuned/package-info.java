/**
 * The blocks of a matrix whose vectors lie on the driver. Each is a tuned plan for some rows and
 * the columns that they use.
 */
@NullMarked
package org.sparsetune.spark.internal.tuned;

import org.jspecify.annotations.NullMarked;
