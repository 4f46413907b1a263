/**
 * Compressed rows as they are, and the published remedies for them. These are the baseline, and
 * what the published selectors choose from.
 */
package org.sparsetune.internal.format.csr;
