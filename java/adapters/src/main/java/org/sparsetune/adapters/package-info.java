/** Plans as operators of other JVM libraries. Each class needs only its own library. */
@NullMarked
package org.sparsetune.adapters;

import org.jspecify.annotations.NullMarked;
