package org.sparsetune.spark.internal.cluster;

import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * Brings packets to their blocks. Each block reads them in the order of the source, so duplicates
 * are summed as on one machine, and again so after a failure.
 */
public final class OrderedShuffle {
  // A key is the block, then the source's partition, then the packet's number within that.
  private static final int SEQUENCE_BITS = 25;
  private static final int PARTITION_BITS = 21;

  /** A packet and the block that it is for. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record Parcel(int block, byte[] packet) {}

  private static final class ByBlock extends Partitioner {
    private static final long serialVersionUID = 1;

    private final int blocks;

    ByBlock(int blocks) {
      this.blocks = blocks;
    }

    @Override
    public int numPartitions() {
      return blocks;
    }

    @Override
    public int getPartition(Object key) {
      return (int) ((Long) key >>> (PARTITION_BITS + SEQUENCE_BITS));
    }
  }

  private OrderedShuffle() {}

  /** Asks for parcels as they are read, until it gets none. */
  public static Iterator<Parcel> drain(Supplier<List<Parcel>> next) {
    return Stream.generate(next)
        .takeWhile(parcels -> !parcels.isEmpty())
        .flatMap(List::stream)
        .iterator();
  }

  /** Returns a partition for each block. */
  public static JavaRDD<byte[]> of(JavaRDD<Parcel> parcels, int blocks) {
    return parcels
        .mapPartitionsWithIndex(OrderedShuffle::keyed, false)
        .mapToPair(keyed -> keyed)
        .repartitionAndSortWithinPartitions(new ByBlock(blocks), Comparator.naturalOrder())
        .values();
  }

  private static Iterator<Tuple2<Long, byte[]>> keyed(int partition, Iterator<Parcel> parcels) {
    return IntStream.iterate(0, _ -> parcels.hasNext(), sequence -> sequence + 1)
        .mapToObj(
            sequence -> {
              Parcel parcel = parcels.next();
              long source = (long) parcel.block << PARTITION_BITS | partition;
              return new Tuple2<>(source << SEQUENCE_BITS | sequence, parcel.packet);
            })
        .iterator();
  }
}
