package org.sparsetune.spark.internal.local;

import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.spark.internal.cluster.Packet;

/**
 * Some entries, in arrays, which Spark stores and shuffles far more cheaply than an object for
 * each.
 */
public final class Chunk {
  public static final int FULL = 1 << 15;

  public int[] rows = new int[16];
  public int[] columns = new int[16];
  public double[] values = new double[16];
  public int size;

  /** How many lines of a file this chunk accounts for. */
  public long lines;

  /** Gathers items into chunks, as they are asked for. */
  public static <T> Iterator<Chunk> gather(Iterator<T> items, BiConsumer<T, Chunk> adder) {
    return Stream.generate(
            () -> {
              Chunk chunk = new Chunk();
              while (chunk.size < FULL && items.hasNext()) {
                adder.accept(items.next(), chunk);
              }
              return chunk;
            })
        .takeWhile(chunk -> chunk.size > 0)
        .iterator();
  }

  /** Returns a matrix's entries, row by row. */
  public static Iterator<Chunk> ofRows(CsrMatrix matrix) {
    RowReader reader = new RowReader(matrix);
    return gather(
        IntStream.range(0, matrix.rows()).iterator(),
        (row, chunk) -> {
          for (int k = 0, length = reader.read(row); k < length; k++) {
            chunk.add(row, reader.columns[k], reader.values[k]);
          }
        });
  }

  public byte[] pack() {
    return Packet.of(
        IntBuffer.wrap(rows, 0, size),
        IntBuffer.wrap(columns, 0, size),
        DoubleBuffer.wrap(values, 0, size));
  }

  public static Chunk unpack(byte[] bytes) {
    Packet packet = new Packet(bytes);
    Chunk chunk = new Chunk();
    chunk.rows = packet.ints();
    chunk.columns = packet.ints();
    chunk.values = packet.doubles();

    chunk.size = chunk.rows.length;
    return chunk;
  }

  public static Chunk copyOf(int[] rows, int[] columns, double[] values, int count) {
    Chunk chunk = new Chunk();
    chunk.rows = rows;
    chunk.columns = columns;
    chunk.values = values;
    chunk.size = count;
    chunk.resize(count);
    return chunk;
  }

  public void add(long row, long column, double value) {
    if (row != (int) row || column != (int) column) {
      throw new IllegalArgumentException(
          "entry (" + row + ", " + column + ") is past the largest supported index");
    }
    if (size == rows.length) {
      resize(2 * size);
    }
    rows[size] = (int) row;
    columns[size] = (int) column;
    values[size++] = value;
  }

  public long[] extent() {
    return new long[] {
      IntStream.of(rows).limit(size).max().orElse(-1) + 1L,
      IntStream.of(columns).limit(size).max().orElse(-1) + 1L
    };
  }

  private void resize(int length) {
    rows = Arrays.copyOf(rows, length);
    columns = Arrays.copyOf(columns, length);
    values = Arrays.copyOf(values, length);
  }
}
