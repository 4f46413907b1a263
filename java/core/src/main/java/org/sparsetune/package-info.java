/**
 * Sparse matrices, and plans that multiply them by vectors. A program makes a {@link
 * org.sparsetune.CsrMatrix}, tunes a {@link org.sparsetune.Plan} for it once, and multiplies many
 * times. {@link org.sparsetune.Options} say which threads and which back end may be used.
 */
package org.sparsetune;
