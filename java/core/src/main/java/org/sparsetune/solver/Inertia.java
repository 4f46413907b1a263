package org.sparsetune.solver;

/**
 * How many eigenvalues of a symmetric matrix are positive, negative and zero. Zero means zero
 * within rounding, once the rows and columns are scaled alike.
 */
public record Inertia(int positive, int negative, int zero) {}
