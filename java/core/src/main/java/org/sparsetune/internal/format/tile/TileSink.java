package org.sparsetune.internal.format.tile;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Numbers an encoding's tiles, and hands them to its store and to its map, if it has one. */
public final class TileSink {
  private final TileStore store;
  private final @Nullable ValueMap map;
  private final AtomicInteger count = new AtomicInteger();
  private final Map<Layout, Long> entriesByLayout = new ConcurrentHashMap<>();

  public TileSink(TileStore store, @Nullable ValueMap map) {
    this.store = store;
    this.map = map;
  }

  Ties newTies() {
    return new Ties(map);
  }

  /** Stores tiles side by side, and returns their numbers. Any thread may call it. */
  List<Integer> store(List<Tile> tiles, ValueReader values) {
    int first = count.getAndAdd(tiles.size());
    store.store(first, tiles, values);
    List<Integer> numbers = new ArrayList<>();
    for (Tile tile : tiles) {
      if (map != null) {
        map.addTile(first + numbers.size(), tile, values.base());
      }
      numbers.add(first + numbers.size());
      entriesByLayout.merge(tile.layout(), (long) tile.entries(), Long::sum);
    }
    return numbers;
  }

  /** Ends the storing, and returns how many of the matrix's nonzeros each layout holds. */
  public Map<Layout, Long> finish() {
    if (map != null) {
      map.seal();
    }
    return Map.copyOf(entriesByLayout);
  }
}
