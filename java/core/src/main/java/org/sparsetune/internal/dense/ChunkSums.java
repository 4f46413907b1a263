package org.sparsetune.internal.dense;

/** A further sum of a pass, beside the one that it returns. Its bits repeat as that one's do. */
public final class ChunkSums {
  private final double[] parts;

  /** Takes the length of the pass. */
  public ChunkSums(int length) {
    parts = new double[Math.ceilDiv(length, Passes.CHUNK)];
  }

  /** Sets the part of the chunk that starts at an entry. */
  public void set(int from, double part) {
    parts[from / Passes.CHUNK] = part;
  }

  public double total() {
    return Passes.sum(parts, 0, parts.length);
  }
}
