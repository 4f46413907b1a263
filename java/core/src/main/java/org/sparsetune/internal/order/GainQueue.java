package org.sparsetune.internal.order;

import static org.sparsetune.internal.order.Ints.NONE;

/** A binary heap of numbered items, with the greatest gain on top, in which gains can change. */
public final class GainQueue {
  private final int[] items;
  private final long[] gains;
  private final int[] placeOf;
  private int size;

  public GainQueue(int capacity) {
    items = new int[capacity];
    gains = new long[capacity + 1];
    placeOf = Ints.filled(capacity, NONE);
  }

  public boolean isEmpty() {
    return size == 0;
  }

  public int top() {
    return items[0];
  }

  public long topGain() {
    return gains[0];
  }

  /** Enters an item, or changes its gain. */
  public void put(int item, long gain) {
    int at = placeOf[item];
    if (at != NONE && gain < gains[at]) {
      sink(at, item, gain);
      return;
    }
    at = at == NONE ? size++ : at;
    for (; at > 0 && gains[(at - 1) / 2] <= gain; at = (at - 1) / 2) {
      set(at, items[(at - 1) / 2], gains[(at - 1) / 2]);
    }
    set(at, item, gain);
  }

  public int pop() {
    int top = items[0];
    size--;
    sink(0, items[size], gains[size]);
    placeOf[top] = NONE;
    return top;
  }

  public void clear() {
    while (size > 0) {
      placeOf[items[--size]] = NONE;
    }
  }

  private void sink(int from, int item, long gain) {
    int at = from;
    for (int child; (child = 2 * at + 1) < size; at = child) {
      child += child + 1 < size && gains[child + 1] > gains[child] ? 1 : 0;
      if (gains[child] <= gain) {
        break;
      }
      set(at, items[child], gains[child]);
    }
    set(at, item, gain);
  }

  private void set(int at, int item, long gain) {
    items[at] = item;
    gains[at] = gain;
    placeOf[item] = at;
  }
}
