/** Reads Matrix Market files, whose bodies are parsed in parallel. */
package org.sparsetune.io.internal.market;
