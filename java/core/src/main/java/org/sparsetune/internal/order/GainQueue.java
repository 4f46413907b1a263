package org.sparsetune.internal.order;

import static org.sparsetune.internal.order.Ints.NONE;

/** A binary heap of patches, with the greatest gain on top, in which gains can change. */
final class GainQueue {
  private final int[] patches;
  private final int[] gains;
  private final int[] placeOf;
  private int size;

  GainQueue(int capacity) {
    patches = new int[capacity];
    gains = new int[capacity + 1];
    placeOf = Ints.filled(capacity, NONE);
  }

  boolean isEmpty() {
    return size == 0;
  }

  int top() {
    return patches[0];
  }

  /** Enters a patch, or changes its gain. */
  void put(int patch, int gain) {
    int at = placeOf[patch];
    if (at != NONE && gain < gains[at]) {
      sink(at, patch, gain);
      return;
    }
    at = at == NONE ? size++ : at;
    for (; at > 0 && gains[(at - 1) / 2] <= gain; at = (at - 1) / 2) {
      set(at, patches[(at - 1) / 2], gains[(at - 1) / 2]);
    }
    set(at, patch, gain);
  }

  int pop() {
    int top = patches[0];
    size--;
    sink(0, patches[size], gains[size]);
    placeOf[top] = NONE;
    return top;
  }

  void clear() {
    while (size > 0) {
      placeOf[patches[--size]] = NONE;
    }
  }

  private void sink(int from, int patch, int gain) {
    int at = from;
    for (int child; (child = 2 * at + 1) < size; at = child) {
      child += child + 1 < size && gains[child + 1] > gains[child] ? 1 : 0;
      if (gains[child] <= gain) {
        break;
      }
      set(at, patches[child], gains[child]);
    }
    set(at, patch, gain);
  }

  private void set(int at, int patch, int gain) {
    patches[at] = patch;
    gains[at] = gain;
    placeOf[patch] = at;
  }
}
