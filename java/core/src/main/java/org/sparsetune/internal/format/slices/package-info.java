/**
 * The default format: slices of eight rows that a kernel multiplies together. Its variants shorten
 * the indices of stencils and the values of matrices that have few distinct ones.
 */
package org.sparsetune.internal.format.slices;
