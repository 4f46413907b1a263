package org.sparsetune.layout.internal.nest;

import java.util.ArrayList;
import java.util.List;

/** The whole numbers from low to high, both included. */
public record Range(long low, long high) {
  public Range union(Range other) {
    return new Range(Math.min(low, other.low), Math.max(high, other.high));
  }

  public Range intersection(Range other) {
    return new Range(Math.max(low, other.low), Math.min(high, other.high));
  }

  /** Returns one of some nearly equal parts. */
  public Range part(int number, int parts) {
    return new Range(low + length() * number / parts, low + length() * (number + 1) / parts - 1);
  }

  /** Returns some values at each end singly, and last what lies between them. */
  public List<Range> withEndsApart(int count) {
    List<Range> parts = new ArrayList<>();
    Range rest = this;
    for (int k = 0; k < count && rest.length() > 2; k++) {
      parts.add(new Range(rest.low, rest.low));
      parts.add(new Range(rest.high, rest.high));
      rest = new Range(rest.low + 1, rest.high - 1);
    }
    parts.add(rest);
    return parts;
  }

  public long middle() {
    return low + length() / 2;
  }

  public long length() {
    return Math.max(0, high - low + 1);
  }
}
