/**
 * Splits a table of text into rows and cells, and tells what its labels and comments say. The
 * readers of edge lists and of dense tables both build on it.
 */
package org.sparsetune.io.internal.table;
