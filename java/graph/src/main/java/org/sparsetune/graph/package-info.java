/**
 * Betweenness and closeness of a graph that is given as a matrix, exact or from a sample of
 * sources. It also has two benchmarks of random access, GUPS and SSCA#2.
 */
package org.sparsetune.graph;
