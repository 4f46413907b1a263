/**
 * Numberings of a matrix's rows. A {@link org.sparsetune.internal.order.Permutation} holds one, and
 * the other classes find one that suits a purpose: locality in the cache, little fill in a factor,
 * or rows that threads can work on at once.
 */
package org.sparsetune.internal.order;
