/**
 * Chooses the reader from a file's content, and the writer from its name. The writer of text serves
 * several formats, and so is here too.
 */
package org.sparsetune.io.internal.format;
