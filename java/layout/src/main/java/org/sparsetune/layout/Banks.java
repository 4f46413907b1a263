package org.sparsetune.layout;

/**
 * Memory whose consecutive units go to {@code count} banks in turn, with one thread beside each
 * bank.
 *
 * @param interleaveBytes the unit: a cache line such as 64, or a page such as 4096
 */
public record Banks(int count, int interleaveBytes) {
  private static final int MOST = 1024;
  private static final int LARGEST_UNIT = 2 << 20;

  public Banks {
    if (count < 1 || count > MOST) {
      throw new IllegalArgumentException("the banks must number 1.." + MOST + ", but are " + count);
    }
    if (interleaveBytes < Double.BYTES
        || interleaveBytes > LARGEST_UNIT
        || Integer.bitCount(interleaveBytes) != 1) {
      throw new IllegalArgumentException(
          "the interleave must be a power of two in 8.."
              + LARGEST_UNIT
              + " bytes, but is "
              + interleaveBytes);
    }
  }

  /** Returns the doubles in one unit. */
  public int unit() {
    return interleaveBytes / Double.BYTES;
  }

  /** Returns the doubles in one unit of each bank. */
  public long round() {
    return (long) count * unit();
  }

  /** Returns the bank of the double at an offset from a start on bank 0. */
  public int of(long offset) {
    return (int) (offset / unit() % count);
  }
}
