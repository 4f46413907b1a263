package org.sparsetune.layout.internal.model;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.sparsetune.layout.internal.place.ArrayPlace;

/** The distinct cache lines, or elements, that some walks touch. */
final class Footprint {
  /** Walks that were thinned alike overlap as the whole ones do. */
  private record Key(ArrayPlace array, long thinning) {}

  private final Map<Key, Intervals> parts = new LinkedHashMap<>();
  private final boolean byLines;

  Footprint(boolean byLines) {
    this.byLines = byLines;
  }

  Footprint add(List<Walk> walks, long[] values, int mostRuns) {
    walks.forEach(walk -> walk.addTo(this, values, mostRuns));
    return this;
  }

  Intervals of(ArrayPlace array, long thinning) {
    return parts.computeIfAbsent(new Key(array, thinning), _ -> new Intervals(array, byLines));
  }

  Load addTo(Load load, double weight) {
    parts.forEach(
        (key, part) ->
            load.byArray()
                .merge(key.array, part.count(weight * key.thinning, load.byBank()), Double::sum));
    return load;
  }
}
