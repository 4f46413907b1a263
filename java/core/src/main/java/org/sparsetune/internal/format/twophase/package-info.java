/**
 * The format for a large x that is read at random. A first phase copies the entries of x into bins
 * that fit a cache, and the second multiplies from those.
 */
package org.sparsetune.internal.format.twophase;
