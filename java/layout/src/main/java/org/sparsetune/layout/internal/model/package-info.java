/**
 * Predicts a layout's traffic between tiles, and its time. It counts from the loops' bounds, or
 * follows the accesses one by one.
 */
package org.sparsetune.layout.internal.model;
