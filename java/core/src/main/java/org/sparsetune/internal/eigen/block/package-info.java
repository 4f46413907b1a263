/**
 * Tall blocks of vectors off the heap: their dense products, and their products with an operator.
 */
package org.sparsetune.internal.eigen.block;
