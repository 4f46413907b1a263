/**
 * Runs an encoded matrix on a back end: the C kernels, the Vector API or plain Java. It also
 * defines {@link org.sparsetune.internal.exec.Operator}, which is all that a solver knows of a
 * matrix or a preconditioner.
 */
package org.sparsetune.internal.exec;
