package org.sparsetune;

import java.util.Map;

/**
 * Neighbouring rows that were encoded together.
 *
 * @param layouts each layout's share of the panel's entries, the largest first; "pack" stands for
 *     the entries whose x a first phase copies
 */
public record Panel(int firstRow, int rows, Map<String, Double> layouts) {}
