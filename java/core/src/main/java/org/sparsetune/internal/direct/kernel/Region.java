package org.sparsetune.internal.direct.kernel;

/** The entries of a front on or under the diagonal, in some rows and columns. Ends are excluded. */
public record Region(int rowFrom, int rowTo, int columnFrom, int columnTo) {}
