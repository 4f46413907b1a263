/**
 * What follows from a pattern and its order alone: the fronts, their rows, where each entry goes,
 * and the tasks that threads take. Cholesky, LDLᵀ and LU share it, and new values reuse it.
 */
package org.sparsetune.internal.direct.symbolic;
