package org.sparsetune.spark.internal.load;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.sparsetune.spark.internal.cluster.OrderedShuffle;
import org.sparsetune.spark.internal.local.Chunk;

/** Sorts one partition's entries into chunks for the blocks that own their rows. */
public final class Router {
  /** Bounds the memory of all open chunks together. */
  private static final int OPEN_ENTRIES = 1 << 21;

  private final Iterator<Chunk> source;
  private final int[] firstRows;
  private final int full;
  private final Chunk[] open;

  private Router(Iterator<Chunk> source, int[] firstRows) {
    this.source = source;
    this.firstRows = firstRows;
    open = Stream.generate(Chunk::new).limit(firstRows.length - 1L).toArray(Chunk[]::new);
    full = fullSize(open.length);
  }

  /** Returns a partition for each block, whose chunks count rows from the block's first. */
  static JavaRDD<Chunk> shuffle(JavaRDD<Chunk> chunks, int[] firstRows) {
    return OrderedShuffle.of(
            chunks.mapPartitions(
                part -> OrderedShuffle.drain(new Router(part, firstRows)::nextParcels)),
            firstRows.length - 1)
        .map(Chunk::unpack);
  }

  /** Returns at how many entries a packet is sent, if one is open for each of so many blocks. */
  public static int fullSize(int blocks) {
    return Math.clamp(OPEN_ENTRIES / blocks, 256, Chunk.FULL);
  }

  public static int blockOf(int[] firstRows, int row) {
    int found = Arrays.binarySearch(firstRows, 0, firstRows.length - 1, row);
    return found >= 0 ? found : -found - 2;
  }

  private List<OrderedShuffle.Parcel> nextParcels() {
    List<OrderedShuffle.Parcel> ready = new ArrayList<>();
    while (ready.isEmpty() && source.hasNext()) {
      route(source.next(), ready);
    }
    if (ready.isEmpty()) {
      IntStream.range(0, open.length).forEach(block -> close(block, ready));
    }
    return ready;
  }

  private void route(Chunk chunk, List<OrderedShuffle.Parcel> ready) {
    for (int k = 0; k < chunk.size; k++) {
      int block = blockOf(firstRows, chunk.rows[k]);
      open[block].add(chunk.rows[k] - firstRows[block], chunk.columns[k], chunk.values[k]);
      if (open[block].size == full) {
        close(block, ready);
      }
    }
  }

  private void close(int block, List<OrderedShuffle.Parcel> ready) {
    if (open[block].size > 0) {
      ready.add(new OrderedShuffle.Parcel(block, open[block].pack()));
      open[block].size = 0;
    }
  }
}
