package org.sparsetune.spark.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;

/**
 * Arrays in a row, as bytes. Only such bytes are handed to {@code spark.serializer}, so any
 * serializer will do, with no class registered, and each copies them at the speed of memory.
 */
public final class Packet {
  public static final byte[] EMPTY = {};

  private final ByteBuffer buffer;

  /** Reads the parts in the order in which they were given. */
  public Packet(byte[] bytes) {
    buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Packs arrays of numbers, buffers over parts of such arrays, strings and bitmaps. */
  public static byte[] of(Object... parts) {
    long size = Stream.of(parts).mapToLong(part -> Integer.BYTES + sizeOf(part)).sum();
    Packet packet = new Packet(new byte[Math.toIntExact(size)]);
    for (Object part : parts) {
      int bytes = (int) sizeOf(part);
      packet.buffer.putInt(bytes);
      ByteBuffer space = packet.take(bytes);
      switch (part) {
        case int[] numbers -> space.asIntBuffer().put(numbers);
        case long[] numbers -> space.asLongBuffer().put(numbers);
        case float[] numbers -> space.asFloatBuffer().put(numbers);
        case double[] numbers -> space.asDoubleBuffer().put(numbers);
        case IntBuffer numbers -> space.asIntBuffer().put(numbers);
        case DoubleBuffer numbers -> space.asDoubleBuffer().put(numbers);
        case RoaringBitmap bitmap -> bitmap.serialize(space);
        default -> space.put(((String) part).getBytes(UTF_8));
      }
    }
    return packet.buffer.array();
  }

  public static byte[] ofVectors(double[][] vectors) {
    return of((Object[]) vectors);
  }

  private static long sizeOf(Object part) {
    return switch (part) {
      case int[] numbers -> (long) Integer.BYTES * numbers.length;
      case long[] numbers -> (long) Long.BYTES * numbers.length;
      case float[] numbers -> (long) Float.BYTES * numbers.length;
      case double[] numbers -> (long) Double.BYTES * numbers.length;
      case IntBuffer numbers -> (long) Integer.BYTES * numbers.remaining();
      case DoubleBuffer numbers -> (long) Double.BYTES * numbers.remaining();
      case RoaringBitmap bitmap -> bitmap.serializedSizeInBytes();
      default -> ((String) part).getBytes(UTF_8).length;
    };
  }

  private ByteBuffer take(int size) {
    ByteBuffer part = buffer.slice(buffer.position(), size).order(ByteOrder.LITTLE_ENDIAN);
    buffer.position(buffer.position() + size);
    return part;
  }

  /** Returns the next part without copying it. */
  public ByteBuffer next() {
    return take(buffer.getInt());
  }

  public boolean hasNext() {
    return buffer.hasRemaining();
  }

  public int[] ints() {
    IntBuffer part = next().asIntBuffer();
    int[] numbers = new int[part.remaining()];
    part.get(numbers);
    return numbers;
  }

  public long[] longs() {
    LongBuffer part = next().asLongBuffer();
    long[] numbers = new long[part.remaining()];
    part.get(numbers);
    return numbers;
  }

  public float[] floats() {
    FloatBuffer part = next().asFloatBuffer();
    float[] numbers = new float[part.remaining()];
    part.get(numbers);
    return numbers;
  }

  public double[] doubles() {
    DoubleBuffer part = next().asDoubleBuffer();
    double[] numbers = new double[part.remaining()];
    part.get(numbers);
    return numbers;
  }

  /** Returns all the parts that are left. */
  public double[][] vectors() {
    List<double[]> vectors = new ArrayList<>();
    while (hasNext()) {
      vectors.add(doubles());
    }
    return vectors.toArray(double[][]::new);
  }

  public String text() {
    return UTF_8.decode(next()).toString();
  }

  public RoaringBitmap bitmap() {
    return new ImmutableRoaringBitmap(next()).toRoaringBitmap();
  }
}
