/**
 * Text in chunks of whole lines, which several threads can parse ahead, and the numbers and words
 * within it.
 */
package org.sparsetune.io.internal.text;
