/**
 * Dense vectors, and the threaded passes over them that all methods share. A pass sums in fixed
 * chunks, so its bits do not depend on the number of threads.
 */
package org.sparsetune.internal.dense;
