package org.sparsetune.spark.internal.cluster;

import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.sparsetune.io.MatrixFormatException;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/** What Java needs to deal with Spark's Scala interface, and with its failed jobs. */
public final class Rdds {
  private Rdds() {}

  static <T> Seq<T> seq(List<T> items) {
    return CollectionConverters.asScala(items).toSeq();
  }

  public static <T> scala.collection.Iterator<T> only(T item) {
    return CollectionConverters.asScala(List.of(item).iterator());
  }

  public static Broadcast<byte[]> broadcast(SparkContext spark, byte[] packet) {
    return spark.broadcast(packet, ClassTag.apply(byte[].class));
  }

  /**
   * Throws a task's complaint about the input as itself, and not inside Spark's report of the
   * failed job.
   */
  public static <T> T unwrapping(Supplier<T> job) {
    try {
      return job.get();
    } catch (Exception e) {
      switch (e.getCause()) {
        case IllegalArgumentException cause -> throw cause;
        case UnsupportedOperationException cause -> throw cause;
        case MatrixFormatException cause -> throw new UncheckedIOException(cause);
        case null, default -> throw e;
      }
    }
  }
}
