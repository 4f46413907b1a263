/**
 * Iterative solvers. Programs use {@link org.sparsetune.solver.Solver} and {@link
 * org.sparsetune.solver.Preconditioner}. Behind them, each part has a file of its own:
 *
 * <ul>
 *   <li>Methods implement {@code Method}: {@code ConjugateGradient}, {@code BiCgStab}, {@code
 *       Gmres} and {@code Lsqr}. A new one adds a factory to {@code Solver}.
 *   <li>Preconditioners are {@code Jacobi}, {@code Factors}, {@code Multigrid} and {@code
 *       InnerSolve}. A new one adds a factory to {@code Preconditioner}.
 *   <li>{@code Automatic} tries the list that {@code Steps} makes from a matrix's {@code Traits}. A
 *       new remedy is one more {@code Step} in that list.
 *   <li>Stopping is decided by {@code StoppingRule}, and for least squares by {@code
 *       LeastSquaresRule}. {@code Settling} asks for more while x still moves. {@code Scaling}
 *       estimates the norms that they need from {@code Probes}.
 *   <li>{@code Run} drives one solve, and {@code BestIterate} keeps what a failed one returns.
 * </ul>
 */
package org.sparsetune.solver;
