/**
 * Collects listed edges and the names of their vertices, and makes a graph or a matrix of them. The
 * formats of METIS and DIMACS, which leave nothing in doubt, are also read here.
 */
package org.sparsetune.io.internal.graph;
