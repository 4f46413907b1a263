/**
 * Preconditioners. Each is an {@link org.sparsetune.internal.precond.ApproximateInverse}, and works
 * with any Krylov method. Jacobi's and the pivoted factors are here, and each larger one has a
 * folder. Incomplete factors and multigrid both run on the substitutions in {@code sweep}.
 */
package org.sparsetune.internal.precond;
