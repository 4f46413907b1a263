/**
 * Operations that make one sparse matrix from others: the transpose, sums, products, scalings and
 * submatrices. It also has the tests of symmetry. Each result has the same bits on any number of
 * threads.
 */
package org.sparsetune.internal.algebra;
