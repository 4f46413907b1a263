/**
 * Block preconditioners for saddle-point systems: the split into two kinds of unknown, and an
 * approximate inverse of the Schur complement.
 */
package org.sparsetune.internal.precond.saddle;
