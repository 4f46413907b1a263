package org.sparsetune.spark;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.stream.Stream;
import scala.Tuple2;

/** Sorts one partition's entries into chunks for the blocks that own their rows. */
final class Router implements Iterator<Tuple2<Integer, Chunk>> {
  /** Bounds the memory of all open chunks together. */
  private static final int OPEN_ENTRIES = 1 << 21;

  private final Iterator<Chunk> source;
  private final int[] firstRows;
  private final int full;
  private final Chunk[] open;
  private final Deque<Tuple2<Integer, Chunk>> ready = new ArrayDeque<>();

  Router(Iterator<Chunk> source, int[] firstRows) {
    this.source = source;
    this.firstRows = firstRows;
    open = Stream.generate(Chunk::new).limit(firstRows.length - 1L).toArray(Chunk[]::new);
    full = Math.clamp(OPEN_ENTRIES / open.length, 64, Chunk.FULL);
  }

  @Override
  public boolean hasNext() {
    while (ready.isEmpty() && source.hasNext()) {
      route(source.next());
      for (int block = 0; !source.hasNext() && block < open.length; block++) {
        close(block);
      }
    }
    return !ready.isEmpty();
  }

  @Override
  public Tuple2<Integer, Chunk> next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return ready.remove();
  }

  private void route(Chunk chunk) {
    for (int k = 0; k < chunk.size; k++) {
      int found = Arrays.binarySearch(firstRows, 0, open.length, chunk.rows[k]);
      int block = found >= 0 ? found : -found - 2;
      open[block].add(chunk.rows[k] - firstRows[block], chunk.columns[k], chunk.values[k]);
      if (open[block].size == full) {
        close(block);
      }
    }
  }

  private void close(int block) {
    if (open[block].size > 0) {
      ready.add(new Tuple2<>(block, open[block].trimmed()));
      open[block] = new Chunk();
    }
  }
}
