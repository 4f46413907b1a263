/**
 * The format for symmetric matrices with irregular rows, which stores each pair of entries once.
 */
package org.sparsetune.internal.format.symmetric;
