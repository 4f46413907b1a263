/**
 * Finds the loops that may run in parallel. It tests dependences, splits loops, and gives threads
 * their own variables and partial sums.
 */
package org.sparsetune.layout.internal.schedule;
