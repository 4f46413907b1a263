package org.sparsetune;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** Checks the vectors of a multiply. The kernels below trust them. */
record Operands(int rows, int cols, String matrix) {
  void checkWhole(double[] x, double[] y) {
    checkLengths(requireNonNull(x, "x").length, requireNonNull(y, "y").length);
  }

  @SuppressWarnings("ReferenceEquality") // only one array can overlap itself
  void checkRanges(double[] x, int xOffset, double[] y, int yOffset) {
    checkRange("x", requireNonNull(x, "x").length, xOffset, cols, "columns");
    checkRange("y", requireNonNull(y, "y").length, yOffset, rows, "rows");
    if (x == y && Math.max(xOffset, yOffset) < Math.min(xOffset + cols, yOffset + rows)) {
      throw overlap();
    }
  }

  void check(float[] x, float[] y) {
    checkLengths(requireNonNull(x, "x").length, requireNonNull(y, "y").length);
    checkApart(x, y);
  }

  void checkInterleaved(int count, double[] x, double[] y) {
    if (count < 1
        || requireNonNull(x, "x").length != (long) count * cols
        || requireNonNull(y, "y").length != (long) count * rows) {
      throw new IllegalArgumentException(
          "x has %d entries and y has %d, which are not %d vectors for a %d x %d matrix"
              .formatted(x.length, y.length, count, rows, cols));
    }
    checkApart(x, y);
  }

  void check(double[][] x, double[][] y) {
    if (requireNonNull(x, "x").length != requireNonNull(y, "y").length) {
      throw new IllegalArgumentException(
          "x has %d vectors, but y has %d".formatted(x.length, y.length));
    }
    Set<double[]> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Collections.addAll(seen, x);
    for (int v = 0; v < x.length; v++) {
      checkWhole(x[v], y[v]);
      if (!seen.add(y[v]) && rows > 0) {
        throw overlap();
      }
    }
  }

  void checkApart(Object x, Object y) {
    if (x.equals(y) && rows > 0) {
      throw overlap();
    }
  }

  void check(MemorySegment x, MemorySegment y) {
    checkLengths(entries("x", x), entries("y", y));
    if (y.isReadOnly()) {
      throw new IllegalArgumentException("y is read-only");
    }
    // The cheap test first: the exact one allocates when it finds an overlap.
    boolean addressesMeet =
        Math.max(x.address(), y.address())
            < Math.min(x.address() + x.byteSize(), y.address() + y.byteSize());
    if (addressesMeet && x.asOverlappingSlice(y).isPresent()) {
      throw overlap();
    }
  }

  private static long entries(String name, MemorySegment vector) {
    if (!requireNonNull(vector, name).scope().isAlive()) {
      throw new IllegalStateException(name + " is closed");
    }
    if (!vector.isAccessibleBy(Thread.currentThread())) {
      throw new WrongThreadException(name + " is confined to another thread");
    }
    if (vector.byteSize() % Double.BYTES != 0) {
      throw new IllegalArgumentException(
          "%s has %d bytes, which is no whole number of doubles"
              .formatted(name, vector.byteSize()));
    }
    return vector.byteSize() / Double.BYTES;
  }

  private void checkLengths(long xLength, long yLength) {
    if (xLength != cols) {
      throw new IllegalArgumentException(
          "x has %d entries, but %s has %d columns".formatted(xLength, matrix, cols));
    }
    if (yLength != rows) {
      throw new IllegalArgumentException(
          "y has %d entries, but %s has %d rows".formatted(yLength, matrix, rows));
    }
  }

  private void checkRange(String name, int length, int offset, int needed, String unit) {
    if (offset < 0 || needed > length - offset) {
      throw new IllegalArgumentException(
          "%s has %d entries and its offset is %d, but %s has %d %s"
              .formatted(name, length, offset, matrix, needed, unit));
    }
  }

  private static IllegalArgumentException overlap() {
    return new IllegalArgumentException("x and y overlap; the result needs a vector of its own");
  }
}
