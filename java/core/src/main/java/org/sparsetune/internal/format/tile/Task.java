package org.sparsetune.internal.format.tile;

import java.util.List;

/**
 * Tiles that one thread runs in order, and that alone write {@code rows} outputs from {@code row}.
 *
 * @param fromWork whether every tile reads the work buffer in place of x
 * @param toWork whether the output is the work buffer in place of y
 * @param tiles the numbers under which the tiles were stored
 */
public record Task(int row, int rows, boolean fromWork, boolean toWork, List<Integer> tiles) {}
