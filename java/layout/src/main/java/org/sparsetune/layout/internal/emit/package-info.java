/**
 * Writes the C for a layout: the program in its plain and its banked form, the conversions between
 * them, and a main that compares them.
 */
package org.sparsetune.layout.internal.emit;
