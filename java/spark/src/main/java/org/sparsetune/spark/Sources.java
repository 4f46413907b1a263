package org.sparsetune.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function0;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.TaskCompletionListener;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.MatrixMarketParts;
import scala.jdk.javaapi.CollectionConverters;

/** The entries of files and generators. */
final class Sources {
  private Sources() {}

  /** Hands the entries of a file to a user, which must have shuffled them when it returns. */
  static <T> T read(JavaSparkContext spark, String path, Function<Entries, T> user)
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
                  }));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** Does the same for a matrix that one task makes. */
  static <T> T whole(
      JavaSparkContext spark, Function0<CsrMatrix> maker, Function<Entries, T> user) {
    JavaRDD<byte[]> packets =
        spark
            .parallelize(List.of(0), 1)
            .flatMap(_ -> chunksOf(maker.call()))
            .map(Chunk::pack)
            .persist(StorageLevel.DISK_ONLY());
    try {
      return user.apply(Rdds.unwrapping(() -> Entries.indexed(packets.map(Chunk::unpack))));
    } finally {
      packets.unpersist(false);
    }
  }

  /** The first chunk is empty, and carries the shape. */
  private static Iterator<Chunk> chunksOf(CsrMatrix matrix) {
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) _ -> matrix.close());
    Chunk shape = new Chunk();
    shape.shape = new long[] {matrix.rows(), matrix.cols()};
    Iterator<Chunk> rest = Chunk.ofRows(matrix);
    return CollectionConverters.asJava(
        Rdds.only(shape).concat(() -> CollectionConverters.asScala(rest)));
  }
}
