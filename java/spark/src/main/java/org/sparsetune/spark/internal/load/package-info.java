/**
 * Reads DataFrames, files and MLlib's matrices, ranks their ids, and brings each entry to the block
 * that owns its row.
 */
@NullMarked
package org.sparsetune.spark.internal.load;

import org.jspecify.annotations.NullMarked;
