/**
 * Incomplete LU factors with pivoting, which drop the entries under a threshold. They are a last
 * resort where complete factors would cost too much.
 */
package org.sparsetune.internal.precond.threshold;
