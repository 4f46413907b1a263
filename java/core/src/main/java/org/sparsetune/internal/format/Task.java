package org.sparsetune.internal.format;

import java.util.List;

/**
 * Tiles that one thread runs in order, and that alone write {@code rows} outputs from {@code row}.
 *
 * @param toWork whether the output is the work buffer in place of y
 */
public record Task(int row, int rows, boolean toWork, List<Tile> tiles) {}
