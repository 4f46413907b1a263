package org.sparsetune.graph.internal;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Fisher and Yates's shuffle, in place. */
public final class Shuffle {
  private Shuffle() {}

  public static int[] all(int[] items, SplittableRandom random) {
    return first(items, items.length, random);
  }

  /** Returns a random {@code count} of the items, or all if there are fewer. */
  static int[] first(int[] items, int count, SplittableRandom random) {
    int taken = Math.min(count, items.length);
    for (int i = 0; i < taken; i++) {
      int j = random.nextInt(i, items.length);
      int swapped = items[i];
      items[i] = items[j];
      items[j] = swapped;
    }
    return Arrays.copyOf(items, taken);
  }
}
