/**
 * LU factors without fronts, for matrices that hardly fill, such as those of circuits and power
 * grids. The matrix is brought to block triangular form, and the blocks are factorised column by
 * column with partial pivoting. New values replay the same steps while the pivots stay good.
 */
package org.sparsetune.internal.direct.replay;
