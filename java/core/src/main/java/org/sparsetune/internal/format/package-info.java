/**
 * Encodes a matrix for multiplying. {@code Formats} lists the formats, each of which has a folder
 * here, and {@code Encoder} turns a matrix and a recipe into tasks for the workers.
 */
package org.sparsetune.internal.format;
