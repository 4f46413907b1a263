/**
 * Solvers for linear systems, least squares, eigenvalues and singular values. Most programs need
 * only {@link org.sparsetune.solver.Solver#auto}, which chooses a method for the matrix. {@link
 * org.sparsetune.solver.Solver} also has each Krylov method by name, and {@link
 * org.sparsetune.solver.Preconditioner} the preconditioners that go with them.
 */
package org.sparsetune.solver;
