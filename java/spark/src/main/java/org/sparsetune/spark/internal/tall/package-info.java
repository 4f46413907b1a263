/**
 * The blocks of a matrix whose rows never reach the driver, their products with AᵀA, and the
 * singular values that follow from those.
 */
@NullMarked
package org.sparsetune.spark.internal.tall;

import org.jspecify.annotations.NullMarked;
