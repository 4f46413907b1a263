package org.sparsetune.internal.order;

/**
 * An order of elimination, and the shape of the Cholesky factor that follows from it. Each column
 * comes before its parent.
 *
 * @param parent each column's parent in the new numbering, or -1 for a root
 * @param columnCounts each column's entries, with the diagonal
 * @param stretches the first column of each domain, then that of the border, and then the size. A
 *     column's parent lies in its own domain or in the border.
 * @param entries the sum of the counts
 * @param flops the sum of their squares, which is a Cholesky factorisation's arithmetic
 * @param method how the order was found, in words for the user
 */
@SuppressWarnings("ArrayRecordComponent") // the arrays are shared on purpose
public record EliminationTree(
    Permutation permutation,
    int[] parent,
    int[] columnCounts,
    int[] stretches,
    long entries,
    double flops,
    String method) {}
