package org.sparsetune.internal.eigen;

import java.util.Locale;
import java.util.function.Supplier;
import org.sparsetune.internal.runtime.MemoryBudget;

/** Refuses a search whose vectors cannot fit in memory, before it begins. */
final class Room {
  private Room() {}

  /**
   * Checks the room for some vectors that are returned on the heap, and others that are held off
   * it.
   *
   * @param subject begins the message, and is followed by "need"
   * @throws OutOfMemoryError with the size, if they do not fit
   */
  static void require(Supplier<String> subject, long returned, long length, long held) {
    double vector = (double) length * Double.BYTES;
    long heap = Runtime.getRuntime().maxMemory();
    Supplier<String> need =
        () ->
            String.format(
                Locale.ROOT,
                "%s need %,.0f MiB of heap for their vectors, and %,.0f MiB more while they are sought",
                subject.get(),
                Math.ceil(returned * vector / (1 << 20)),
                Math.ceil(held * vector / (1 << 20)));
    if (returned * vector > heap) {
      throw new OutOfMemoryError(
          String.format(
              Locale.ROOT,
              "%s, but the heap has at most %,d MiB; ask for fewer",
              need.get(),
              heap >> 20));
    }
    MemoryBudget.requireRoom((long) (held * vector), need);
  }
}
