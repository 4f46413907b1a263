/**
 * Puts another format in a breadth-first numbering, so that the rows of a scattered mesh read x
 * near the diagonal.
 */
package org.sparsetune.internal.format.renumbered;
