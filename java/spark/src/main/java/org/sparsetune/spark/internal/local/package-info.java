/**
 * The arrays that one task or the driver works on: entries, rows and vectors, and how they are
 * packed for the network.
 */
@NullMarked
package org.sparsetune.spark.internal.local;

import org.jspecify.annotations.NullMarked;
