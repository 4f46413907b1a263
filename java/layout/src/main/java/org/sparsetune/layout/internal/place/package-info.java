/**
 * Decides where each array's elements lie and which thread runs each iteration, so that most
 * accesses are local. It also chooses the arrays to copy.
 */
package org.sparsetune.layout.internal.place;
