package org.sparsetune.spark.internal.load;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function0;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.TaskCompletionListener;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.MatrixMarketParts;
import org.sparsetune.spark.internal.cluster.Packet;
import org.sparsetune.spark.internal.cluster.Rdds;
import org.sparsetune.spark.internal.local.Chunk;
import scala.jdk.javaapi.CollectionConverters;

/** The entries of files and generators. */
public final class Sources {
  private Sources() {}

  /**
   * Hands a file's entries and right-hand sides to a user, which must have shuffled the entries
   * when it returns.
   */
  public static <T> T read(
      JavaSparkContext spark, String path, BiFunction<Entries, List<double[]>, T> user)
      throws IOException {
    SharedFile file = new SharedFile(spark, path);
    Optional<MatrixMarketParts> found = file.parts();
    try {
      if (found.isEmpty()) {
        return whole(spark, file::readWhole, user);
      }
      MatrixMarketParts parts = found.get();
      return user.apply(
          Entries.indexed(file.entries(spark), parts.rows(), parts.cols())
              .checkingLines(
                  lines -> {
                    try {
                      parts.checkCount(lines);
                    } catch (MatrixFormatException e) {
                      throw new UncheckedIOException(e);
                    }
                  }),
          List.of());
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** Does the same for a matrix that one task makes. */
  public static <T> T whole(
      JavaSparkContext spark,
      Function0<MatrixFile> maker,
      BiFunction<Entries, List<double[]>, T> user) {
    JavaRDD<byte[]> packets =
        spark
            .parallelize(List.of(0), 1)
            .flatMap(_ -> packetsOf(maker.call()))
            .persist(StorageLevel.DISK_ONLY());
    try {
      Packet header = new Packet(Rdds.unwrapping(packets::first));
      int[] shape = header.ints();
      JavaRDD<Chunk> chunks =
          packets
              .mapPartitions(
                  all -> {
                    all.next();
                    return all;
                  })
              .map(Chunk::unpack);
      return user.apply(Entries.indexed(chunks, shape[0], shape[1]), List.of(header.vectors()));
    } finally {
      packets.unpersist(false);
    }
  }

  /** Returns the shape with the right-hand sides, and then the chunks. */
  private static Iterator<byte[]> packetsOf(MatrixFile file) {
    CsrMatrix matrix = file.matrix();
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) _ -> matrix.close());
    List<Object> header = new ArrayList<>(file.rightHandSides());
    header.addFirst(new int[] {matrix.rows(), matrix.cols()});
    return CollectionConverters.asJava(
        Rdds.only(Packet.of(header.toArray()))
            .concat(() -> CollectionConverters.asScala(Chunk.ofRows(matrix)).map(Chunk::pack)));
  }
}
