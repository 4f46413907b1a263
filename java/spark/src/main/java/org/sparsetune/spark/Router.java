package org.sparsetune.spark;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;

/** Sorts one partition's entries into chunks for the blocks that own their rows. */
final class Router implements Iterator<OrderedShuffle.Parcel> {
  /** Bounds the memory of all open chunks together. */
  private static final int OPEN_ENTRIES = 1 << 21;

  private final Iterator<Chunk> source;
  private final int[] firstRows;
  private final int full;
  private final Chunk[] open;
  private final Deque<OrderedShuffle.Parcel> ready = new ArrayDeque<>();

  private Router(Iterator<Chunk> source, int[] firstRows) {
    this.source = source;
    this.firstRows = firstRows;
    open = Stream.generate(Chunk::new).limit(firstRows.length - 1L).toArray(Chunk[]::new);
    full = fullSize(open.length);
  }

  /** Returns a partition for each block, whose chunks count rows from the block's first. */
  static JavaRDD<Chunk> shuffle(JavaRDD<Chunk> chunks, int[] firstRows) {
    return OrderedShuffle.of(
            chunks.mapPartitions(part -> new Router(part, firstRows)), firstRows.length - 1)
        .map(Chunk::unpack);
  }

  /** Returns at how many entries a packet is sent, if one is open for each of so many blocks. */
  static int fullSize(int blocks) {
    return Math.clamp(OPEN_ENTRIES / blocks, 256, Chunk.FULL);
  }

  static int blockOf(int[] firstRows, int row) {
    int found = Arrays.binarySearch(firstRows, 0, firstRows.length - 1, row);
    return found >= 0 ? found : -found - 2;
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
  public OrderedShuffle.Parcel next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return ready.remove();
  }

  private void route(Chunk chunk) {
    for (int k = 0; k < chunk.size; k++) {
      int block = blockOf(firstRows, chunk.rows[k]);
      open[block].add(chunk.rows[k] - firstRows[block], chunk.columns[k], chunk.values[k]);
      if (open[block].size == full) {
        close(block);
      }
    }
  }

  private void close(int block) {
    if (open[block].size > 0) {
      ready.add(new OrderedShuffle.Parcel(block, open[block].pack()));
      open[block].size = 0;
    }
  }
}
