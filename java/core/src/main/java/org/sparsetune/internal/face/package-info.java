/**
 * The inside of the public classes. It adapts users' operators and preconditioners to the internal
 * ones and back, and puts results into public records. It is the only internal package that knows a
 * public type.
 */
package org.sparsetune.internal.face;
