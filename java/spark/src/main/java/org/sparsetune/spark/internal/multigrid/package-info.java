/**
 * The distributed preconditioner: a multigrid cycle on each subdomain, and a coarse level on the
 * driver. {@code TwoLevels} states the method.
 */
@NullMarked
package org.sparsetune.spark.internal.multigrid;

import org.jspecify.annotations.NullMarked;
