/**
 * The automatic solver. {@code MatrixProperties} reads the matrix, {@code FallbackChain} lists the
 * methods and preconditioners that suit it, and a {@code Search} tries them in turn. It takes the
 * {@code DirectOption} instead as soon as the {@code WorkModel} says that is quicker.
 */
package org.sparsetune.internal.auto;
