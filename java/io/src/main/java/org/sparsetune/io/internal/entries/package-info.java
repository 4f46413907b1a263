/**
 * The entries of a matrix between a file and memory. Every reader hands them to a sink, which makes
 * a matrix or vectors of them.
 */
package org.sparsetune.io.internal.entries;
