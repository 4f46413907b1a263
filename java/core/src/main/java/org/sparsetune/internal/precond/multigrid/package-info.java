/**
 * Algebraic multigrid by smoothed aggregation. {@code Coarsening} makes each level from the one
 * above: it measures the {@code Strength} of the connections, forms {@code Aggregates}, smooths
 * their {@code Weights} into a {@code Transfer}, and takes its Galerkin product. {@code SetUp}
 * encodes each level in the precision that its {@code Cancellation} calls for. {@code Hierarchy}
 * holds the levels, and {@code Level} runs the cycle.
 */
package org.sparsetune.internal.precond.multigrid;
