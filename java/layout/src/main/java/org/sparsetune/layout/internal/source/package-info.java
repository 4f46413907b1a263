/**
 * Translates C and .loop files into loop nests, with C's types and values. What it cannot
 * translate, it refuses by name and line.
 */
package org.sparsetune.layout.internal.source;
