/**
 * The parts that all formats share. A task is some rows for one worker, a tile is a piece of a task
 * in one layout, and its streams hold the indices and values that a kernel reads.
 */
package org.sparsetune.internal.format.tile;
