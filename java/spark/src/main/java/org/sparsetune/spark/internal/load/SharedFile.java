package org.sparsetune.spark.internal.load;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.sparsetune.Options;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.io.MatrixMarketParts;
import org.sparsetune.spark.internal.local.Chunk;

/** A matrix file that the driver and the executors all reach through Hadoop's file systems. */
final class SharedFile implements Serializable {
  private static final long serialVersionUID = 1;
  private static final long PART_BYTES = 16 << 20;

  private final String name;
  private final URI location;
  private final long size;

  /** It is large, and would otherwise travel with each task. */
  private final Broadcast<SerializableConfiguration> configuration;

  SharedFile(JavaSparkContext spark, String name) throws IOException {
    this.name = name;
    Path path = new Path(name);
    FileStatus status = path.getFileSystem(spark.hadoopConfiguration()).getFileStatus(path);
    if (status.isDirectory()) {
      throw new FileSystemException(name, null, "is a folder, not a file");
    }
    location = status.getPath().toUri();
    size = status.getLen();
    configuration = spark.broadcast(new SerializableConfiguration(spark.hadoopConfiguration()));
  }

  private InputStream openAt(long position) throws IOException {
    FSDataInputStream bytes =
        FileSystem.get(location, configuration.value().value()).open(new Path(location));
    bytes.seek(position);
    return bytes;
  }

  Optional<MatrixMarketParts> parts() throws IOException {
    return MatrixMarketParts.open(name, size, this::openAt);
  }

  JavaRDD<Chunk> entries(JavaSparkContext spark) {
    int count = (int) Math.max(spark.defaultParallelism(), Math.ceilDiv(size, PART_BYTES));
    return spark
        .parallelize(IntStream.range(0, count).boxed().toList(), count)
        .flatMap(
            part -> {
              List<Chunk> chunks = new ArrayList<>(List.of(new Chunk()));
              chunks.getFirst().lines =
                  parts()
                      .orElseThrow()
                      .read(
                          part,
                          count,
                          (rows, columns, values, length) ->
                              chunks.add(Chunk.copyOf(rows, columns, values, length)));
              return chunks.iterator();
            });
  }

  MatrixFile readWhole() throws IOException {
    if (location.getScheme().equals("file")) {
      return load(Paths.get(location));
    }
    java.nio.file.Path copy = Files.createTempFile("sparsetune", "");
    try (InputStream bytes = openAt(0);
        OutputStream local = Files.newOutputStream(copy)) {
      bytes.transferTo(local);
      return load(copy);
    } finally {
      Files.delete(copy);
    }
  }

  private static MatrixFile load(java.nio.file.Path file) throws IOException {
    return MatrixFiles.load(file, Options.defaults().threads(), _ -> {});
  }
}
