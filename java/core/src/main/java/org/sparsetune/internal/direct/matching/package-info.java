/**
 * Finds large entries to pivot on before a factorisation starts, and the scaling under which they
 * are large. Pivots then seldom have to move, so the factors keep the size that was predicted.
 */
package org.sparsetune.internal.direct.matching;
