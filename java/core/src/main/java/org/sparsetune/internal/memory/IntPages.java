package org.sparsetune.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;

/** A growing off-heap array of ints. Only written positions may be read. */
public final class IntPages extends Pages {
  public IntPages() {
    super(Integer.BYTES);
  }

  @Override
  void initialise(MemorySegment fresh) {}

  public int get(long position) {
    return requireNonNull(readable(position)).getAtIndex(JAVA_INT, offset(position));
  }

  public void set(long position, int value) {
    writable(position, 1).setAtIndex(JAVA_INT, offset(position), value);
  }

  public void read(long position, int[] to, int start, int count) {
    for (int done = 0, n; done < count; done += n) {
      long at = position + done;
      n = inPage(at, count - done);
      MemorySegment page = requireNonNull(readable(at));
      MemorySegment.copy(page, JAVA_INT, (long) offset(at) * Integer.BYTES, to, start + done, n);
    }
  }

  public void write(long position, int[] from, int count) {
    for (int done = 0, n; done < count; done += n) {
      long at = position + done;
      n = inPage(at, count - done);
      MemorySegment.copy(
          from, done, writable(at, n), JAVA_INT, (long) offset(at) * Integer.BYTES, n);
    }
  }

  @Override
  public void scatter(Pages source, long base, int[] picked, long[] places, int count) {
    MemorySegment from = requireNonNull(source.readable(base));
    int start = offset(base);
    for (int k = 0; k < count; k++) {
      requireNonNull(readable(places[k]))
          .setAtIndex(JAVA_INT, offset(places[k]), from.getAtIndex(JAVA_INT, start + picked[k]));
    }
  }
}
