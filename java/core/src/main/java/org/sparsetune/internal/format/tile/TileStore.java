package org.sparsetune.internal.format.tile;

import java.util.List;

/** Where an encoding's tiles go, with their values. Any thread may call it. */
public interface TileStore {
  /**
   * Stores tiles that will run one after the other, under the numbers from {@code first}.
   *
   * @param values reads the values that the tiles' sources name
   */
  void store(int first, List<Tile> tiles, ValueReader values);
}
