/**
 * Krylov methods, one to a file, and the one test that says when they have converged.
 *
 * <p>A {@code Run} has a {@code Method} work off the true residual until a {@code Goal} is reached.
 * The goal of a caller's solve is the {@code ConvergenceTest}, which also bounds the error. It
 * learns how far a residual can magnify from the {@code Trend} of the run itself, and from the
 * system's {@code Conditioning}. That comes from the entries where they describe {@code Diffusion},
 * and otherwise from a {@code ProbeSolve}, whose answer is known.
 */
package org.sparsetune.internal.krylov;
