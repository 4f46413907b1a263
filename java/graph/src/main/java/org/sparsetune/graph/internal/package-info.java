/**
 * The searches behind the scores. A graph is renumbered and pruned, threads search it from their
 * sources in C or in Java, and their sums become scores with error bars. The table and the stream
 * of GUPS are here too.
 */
package org.sparsetune.graph.internal;
