/**
 * Sums the matrices of finite elements into a sparse matrix, again and again on one mesh. The
 * pattern, each entry's place and an order in which threads can share the elements are found once.
 */
package org.sparsetune.internal.assembly;
