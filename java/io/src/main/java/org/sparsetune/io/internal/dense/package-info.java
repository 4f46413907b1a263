/** Reads a table of numbers as a dense matrix, a vector or the positions of nodes. */
package org.sparsetune.io.internal.dense;
