/**
 * Reads a table with one edge or entry to a row. It judges the header and the columns from the
 * first rows, and stops with a question where a file could mean two things.
 */
package org.sparsetune.io.internal.edgelist;
