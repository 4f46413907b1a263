/**
 * Lays out the arrays of affine loop nests so that each thread's data lies in its own memory bank.
 * A program is read and analysed, and its layout can then be modelled or written as C.
 */
package org.sparsetune.layout;
