package org.sparsetune.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.sparsetune.internal.threads.Crew;

/** A growing off-heap array of doubles in which a page that holds only ones takes no memory. */
public final class ValuePages extends Pages {
  public ValuePages() {
    super(Double.BYTES);
  }

  /** Copies an array, a page to a thread. */
  public static ValuePages copyOf(double[] values, int threads) {
    ValuePages copy = new ValuePages();
    copy.allocate(values.length);
    Crew.SHARED.run(
        (page, _) -> {
          int start = page * PAGE_LENGTH;
          MemorySegment.copy(
              values,
              start,
              requireNonNull(copy.readable(start)),
              JAVA_DOUBLE,
              0,
              inPage(start, values.length - start));
        },
        0,
        Math.ceilDiv(values.length, PAGE_LENGTH),
        threads);
    return copy;
  }

  @Override
  void initialise(MemorySegment fresh) {
    for (long i = 0; i < fresh.byteSize() / Double.BYTES; i++) {
      fresh.setAtIndex(JAVA_DOUBLE, i, 1.0);
    }
  }

  public double get(long position) {
    MemorySegment page = readable(position);
    return page == null ? 1.0 : page.getAtIndex(JAVA_DOUBLE, offset(position));
  }

  public void set(long position, double value) {
    if (value != 1.0 || readable(position) != null) {
      writable(position, 1).setAtIndex(JAVA_DOUBLE, offset(position), value);
    }
  }

  public void read(long position, double[] to, int start, int count) {
    for (int done = 0, n; done < count; done += n) {
      long at = position + done;
      n = inPage(at, count - done);
      MemorySegment page = readable(at);
      if (page == null) {
        Arrays.fill(to, start + done, start + done + n, 1.0);
      } else {
        long byteOffset = (long) offset(at) * Double.BYTES;
        MemorySegment.copy(page, JAVA_DOUBLE, byteOffset, to, start + done, n);
      }
    }
  }

  public void write(long position, double[] from, int count) {
    for (int done = 0, n; done < count; done += n) {
      long at = position + done;
      n = inPage(at, count - done);
      if (readable(at) != null || !allOnes(from, done, done + n)) {
        long byteOffset = (long) offset(at) * Double.BYTES;
        MemorySegment.copy(from, done, writable(at, n), JAVA_DOUBLE, byteOffset, n);
      }
    }
  }

  @Override
  public void scatter(Pages source, long base, int[] picked, long[] places, int count) {
    MemorySegment from = source.readable(base);
    int start = offset(base);
    for (int k = 0; k < count; k++) {
      requireNonNull(readable(places[k]))
          .setAtIndex(
              JAVA_DOUBLE,
              offset(places[k]),
              from == null ? 1.0 : from.getAtIndex(JAVA_DOUBLE, start + picked[k]));
    }
  }

  private static boolean allOnes(double[] values, int from, int to) {
    for (int i = from; i < to; i++) {
      if (values[i] != 1.0) {
        return false;
      }
    }
    return true;
  }
}
