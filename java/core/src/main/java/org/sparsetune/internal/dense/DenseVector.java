package org.sparsetune.internal.dense;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.runtime.Workers;

/**
 * A vector of either precision, in an array or a segment. It either has an array of its own, or is
 * pointed at one caller's vector after another, so that a multiply allocates nothing.
 *
 * <p>A wide one holds several vectors, interleaved: entry i of lane v is at {@code i * width + v}.
 */
public final class DenseVector {
  /** Stands for an operand that is left out. */
  public static final DenseVector NONE = new DenseVector("");

  static {
    NONE.own = MemorySegment.NULL;
  }

  private final String name;

  /** Its own array as a segment, if it has one. */
  private @Nullable MemorySegment own;

  private int width = 1;

  // At most one of these three is set.
  private double @Nullable [] doubles;
  private float @Nullable [] floats;
  private @Nullable MemorySegment segment;

  private Precision precision = Precision.DOUBLE;
  private int offset;
  private int stride;
  private long length;

  /** Takes the name by which errors call the vector. */
  public DenseVector(String name) {
    this.name = name;
  }

  /** Returns zeros in an array of its own. */
  public static DenseVector allocate(int rows, int width, Precision type) {
    DenseVector vector = new DenseVector("");
    int length = Math.multiplyExact(rows, width);
    vector.own =
        (type == Precision.FLOAT ? vector.wrap(new float[length]) : vector.wrap(new double[length]))
            .whole();
    vector.width = width;
    return vector;
  }

  public DenseVector wrap(double[] array) {
    doubles = requireNonNull(array, name);
    return reset(Precision.DOUBLE, array.length);
  }

  public DenseVector wrap(float[] array) {
    floats = requireNonNull(array, name);
    return reset(Precision.FLOAT, array.length);
  }

  /** Points at a segment of numbers in the machine's byte order, which need not be aligned. */
  public DenseVector wrap(MemorySegment memory, Precision type) {
    if (!requireNonNull(memory, name).scope().isAlive()) {
      throw new IllegalStateException(name + " is closed");
    }
    if (!memory.isAccessibleBy(Thread.currentThread())) {
      throw new WrongThreadException(name + " is confined to another thread");
    }
    if (memory.byteSize() % type.bytes() != 0) {
      throw new IllegalArgumentException(
          "%s has %d bytes, which is no whole number of %s"
              .formatted(name, memory.byteSize(), type.plural()));
    }
    segment = memory;
    return reset(type, memory.byteSize() / type.bytes());
  }

  private DenseVector reset(Precision type, long entries) {
    precision = type;
    offset = 0;
    stride = 1;
    length = entries;
    return this;
  }

  /** Narrows the view to {@code count} entries of its array, {@code step} apart. Unchecked. */
  public void select(int first, int step, int count) {
    offset = first;
    stride = step;
    length = count;
  }

  /** Lets go of the vector, after which the view can take one of another kind. */
  public void clear() {
    doubles = null;
    floats = null;
    segment = null;
  }

  public boolean isSet() {
    return doubles != null || floats != null || segment != null;
  }

  /** Returns the segment, or the whole array as one. */
  public MemorySegment whole() {
    if (own != null) {
      return own;
    }
    return doubles != null
        ? MemorySegment.ofArray(doubles)
        : floats != null ? MemorySegment.ofArray(floats) : requireNonNull(segment);
  }

  public String name() {
    return name;
  }

  public double @Nullable [] doubles() {
    return doubles;
  }

  public float @Nullable [] floats() {
    return floats;
  }

  public @Nullable MemorySegment segment() {
    return segment;
  }

  public Precision precision() {
    return precision;
  }

  /** Returns where the vector starts in its array. */
  public int offset() {
    return offset;
  }

  public long length() {
    return length;
  }

  public int width() {
    return width;
  }

  public boolean isContiguous() {
    return stride == 1;
  }

  /** Returns whether threads other than this one may use the vector. */
  public boolean isShared() {
    return segment == null || Workers.mayAccess(segment);
  }

  /** Returns whether two contiguous vectors have an entry in common. */
  @SuppressWarnings("ReferenceEquality") // only one array can overlap itself
  public boolean overlaps(DenseVector other) {
    MemorySegment own = segment;
    MemorySegment others = other.segment;
    if (own == null || others == null) {
      return doubles == other.doubles
          && floats == other.floats
          && Math.max(offset, other.offset)
              < Math.min(offset + length, other.offset + other.length);
    }
    // The cheap test first: the exact one allocates when it finds an overlap.
    return Math.max(own.address(), others.address())
            < Math.min(own.address() + own.byteSize(), others.address() + others.byteSize())
        && own.asOverlappingSlice(others).isPresent();
  }

  public double get(int i) {
    if (segment != null) {
      return precision == Precision.DOUBLE
          ? segment.getAtIndex(JAVA_DOUBLE_UNALIGNED, i)
          : segment.getAtIndex(JAVA_FLOAT_UNALIGNED, i);
    }
    int at = offset + i * stride;
    return doubles != null ? doubles[at] : requireNonNull(floats)[at];
  }

  public void set(int i, double value) {
    if (doubles != null) {
      doubles[offset + i * stride] = value;
    } else if (floats != null) {
      floats[offset + i * stride] = (float) value;
    } else if (precision == Precision.DOUBLE) {
      requireNonNull(segment).setAtIndex(JAVA_DOUBLE_UNALIGNED, i, value);
    } else {
      requireNonNull(segment).setAtIndex(JAVA_FLOAT_UNALIGNED, i, (float) value);
    }
  }

  // An array of its own has no offset and no stride, which the loops over lanes need not pay for.

  private double getOwn(int i) {
    return floats != null ? floats[i] : requireNonNull(doubles)[i];
  }

  private void setOwn(int i, double value) {
    if (floats != null) {
      floats[i] = (float) value;
    } else {
      requireNonNull(doubles)[i] = value;
    }
  }

  /** Sets a range of the entries to those of a vector of either precision. */
  public void copy(DenseVector other, int from, int to) {
    for (int i = from; i < to; i++) {
      setOwn(i, other.getOwn(i));
    }
  }

  /** Multiplies each row in a range by that of a single vector. */
  public void multiplyBy(DenseVector other, int from, int to) {
    for (int lane = 0; lane < width; lane++) {
      for (int i = from; i < to; i++) {
        setOwn(i * width + lane, getOwn(i * width + lane) * other.getOwn(i));
      }
    }
  }

  /** Adds to each row in a range that of x, times that of a single vector. */
  public void addProduct(DenseVector factors, DenseVector x, int from, int to) {
    if (width == 1 && floats != null) {
      addProduct(floats, requireNonNull(factors.floats), requireNonNull(x.floats), from, to);
      return;
    }
    for (int i = from * width; i < to * width; i++) {
      setOwn(i, getOwn(i) + rounded(factors.getOwn(i / width) * x.getOwn(i)));
    }
  }

  private static void addProduct(float[] sums, float[] factors, float[] x, int from, int to) {
    for (int i = from; i < to; i++) {
      sums[i] += factors[i] * x[i];
    }
  }

  private double rounded(double value) {
    return floats != null ? (float) value : value;
  }

  /**
   * Sets a lane's entry i to factor × scale[i] × source[index[i]] in a range, and sums their sizes.
   */
  public double gatherLane(
      int lane, double factor, double[] scale, double[] source, int[] index, int from, int to) {
    double sizes = 0;
    for (int i = from; i < to; i++) {
      double value = factor * (scale[i] * source[index[i]]);
      sizes += Math.abs(value);
      setOwn(i * width + lane, value);
    }
    return sizes;
  }

  /** Sets target[index[i]] to factor × scale[i] × a lane's entry i, in a range. */
  public void scatterLane(
      int lane, double factor, double[] scale, double[] target, int[] index, int from, int to) {
    for (int i = from; i < to; i++) {
      target[index[i]] = factor * getOwn(i * width + lane) * scale[i];
    }
  }

  /** Copies {@code count} entries from {@code first} to the start of {@code to}. */
  void read(int first, int count, double[] to, float[] spare) {
    int start = offset + first * stride;
    if (doubles != null) {
      gather(doubles, start, stride, count, to);
    } else if (floats != null) {
      widen(floats, start, stride, count, to);
    } else if (precision == Precision.DOUBLE) {
      MemorySegment.copy(requireNonNull(segment), JAVA_DOUBLE_UNALIGNED, 8L * first, to, 0, count);
    } else {
      MemorySegment.copy(
          requireNonNull(segment), JAVA_FLOAT_UNALIGNED, 4L * first, spare, 0, count);
      widen(spare, 0, 1, count, to);
    }
  }

  /** Copies {@code count} entries from the start of {@code from} to entry {@code first} and on. */
  void write(int first, int count, double[] from, float[] spare) {
    int start = offset + first * stride;
    if (doubles != null) {
      scatter(from, count, doubles, start, stride);
    } else if (floats != null) {
      narrow(from, count, floats, start, stride);
    } else if (precision == Precision.DOUBLE) {
      MemorySegment.copy(
          from, 0, requireNonNull(segment), JAVA_DOUBLE_UNALIGNED, 8L * first, count);
    } else {
      narrow(from, count, spare, 0, 1);
      MemorySegment.copy(
          spare, 0, requireNonNull(segment), JAVA_FLOAT_UNALIGNED, 4L * first, count);
    }
  }

  // In each of these, the JIT compiler turns only the contiguous form into SIMD.

  private static void gather(double[] from, int start, int step, int count, double[] to) {
    if (step == 1) {
      System.arraycopy(from, start, to, 0, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      to[i] = from[start + i * step];
    }
  }

  private static void scatter(double[] from, int count, double[] to, int start, int step) {
    if (step == 1) {
      System.arraycopy(from, 0, to, start, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      to[start + i * step] = from[i];
    }
  }

  private static void widen(float[] from, int start, int step, int count, double[] to) {
    if (step == 1) {
      for (int i = 0; i < count; i++) {
        to[i] = from[start + i];
      }
      return;
    }
    for (int i = 0; i < count; i++) {
      to[i] = from[start + i * step];
    }
  }

  private static void narrow(double[] from, int count, float[] to, int start, int step) {
    if (step == 1) {
      for (int i = 0; i < count; i++) {
        to[start + i] = (float) from[i];
      }
      return;
    }
    for (int i = 0; i < count; i++) {
      to[start + i * step] = (float) from[i];
    }
  }
}
