package org.sparsetune.internal.format.tile;

import java.util.Map;

/** How many of a panel's entries went to each layout. */
public record PanelTally(int firstRow, int rows, Map<Layout, Long> entries) {}
