/**
 * A program as the other packages see it: loops, statements, typed expressions and affine
 * subscripts, and the sets of iterations in which they run.
 */
package org.sparsetune.layout.internal.nest;
