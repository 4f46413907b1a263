/**
 * Multifrontal Cholesky, LDLᵀ and LU. They are one algorithm: a front is assembled from the matrix
 * and its children, eliminates the pivots that are safe, and passes the rest to its parent. Sums
 * are taken in an order that the pattern fixes, so any number of threads gives the same bits.
 */
package org.sparsetune.internal.direct.front;
