/**
 * What the adapters need beside their public faces: copies of a matrix's rows, products with dense
 * matrices, and ojAlgo's view of the entries. Programs should not use it.
 */
@NullMarked
package org.sparsetune.adapters.internal;

import org.jspecify.annotations.NullMarked;
