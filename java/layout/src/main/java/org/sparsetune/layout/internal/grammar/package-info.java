/**
 * The lexer and the parser that ANTLR generates from C.g4. They accept more of C than is supported,
 * so that the rest can be refused by name.
 */
package org.sparsetune.layout.internal.grammar;
