package org.sparsetune.io;

/**
 * The positions of a mesh's nodes, as a solver's {@code coordinates} takes them.
 *
 * @param dimensions 1, 2 or 3
 * @param values the coordinates of the first node, then those of the second, and so on
 */
@SuppressWarnings("ArrayRecordComponent")
public record NodePositions(int dimensions, double[] values) {}
