/**
 * What everything else runs on: memory off the heap, the worker threads, the native library, and
 * the fixed facts of the machine.
 */
package org.sparsetune.internal.runtime;
