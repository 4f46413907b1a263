/**
 * Models how whole jobs would run on more cores than this machine has. It times each task on one
 * thread, and replays those times on ideal cores.
 */
package org.sparsetune.bench.scaling;
