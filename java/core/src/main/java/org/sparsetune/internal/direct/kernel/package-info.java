/**
 * The dense work on fronts, in C, with the Vector API and in plain Java. All of it rests on one
 * small product of strips, in whose layout the factors are kept.
 */
package org.sparsetune.internal.direct.kernel;
