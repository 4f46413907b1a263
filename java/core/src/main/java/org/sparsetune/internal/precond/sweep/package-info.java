/**
 * Substitution and Gauss-Seidel sweeps on threads and SIMD lanes: an order of the rows that allows
 * that, triangles that are stored in slices of eight rows, and the inverses that work in that
 * order.
 */
package org.sparsetune.internal.precond.sweep;
