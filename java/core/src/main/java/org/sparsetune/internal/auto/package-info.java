/**
 * The automatic solver. {@code MatrixProperties} reads the matrix, {@code FallbackChain} lists the
 * methods and preconditioners that suit it, and {@code AutomaticSolver} tries them in turn.
 */
package org.sparsetune.internal.auto;
