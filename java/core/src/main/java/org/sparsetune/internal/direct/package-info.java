/**
 * The direct solver. {@link org.sparsetune.internal.direct.DirectSystem} is its entry: it chooses
 * the factors, keeps them up to date, and judges each solution against the caller's matrix. The
 * packages under this one make the factors.
 */
package org.sparsetune.internal.direct;
