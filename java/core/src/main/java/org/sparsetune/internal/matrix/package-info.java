/**
 * A sparse matrix as a pattern and its values, the builders that make one from a caller's entries,
 * and the ways to read its rows and to share them among threads.
 */
package org.sparsetune.internal.matrix;
