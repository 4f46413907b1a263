/** IC(0) and ILU(0), and exact substitution with one triangle of a matrix. */
package org.sparsetune.internal.precond.incomplete;
