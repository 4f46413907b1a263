/**
 * Matrices, vectors and graphs from files and from generators. {@link
 * org.sparsetune.io.MatrixFiles} reads and writes matrices and vectors, and {@link
 * org.sparsetune.io.GraphFile} reads graphs with the names of their vertices.
 */
package org.sparsetune.io;
