package org.sparsetune.layout.internal.model;

import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.function.LongToIntFunction;
import org.sparsetune.layout.Mesh;
import org.sparsetune.layout.Traffic;

/**
 * Follows the accesses of one thread after another. No line is invalidated, so threads do not
 * affect each other.
 */
public final class Tally {

  private final Mesh mesh;
  private final LongToIntFunction bankOfLine;
  private final LinkedHashSet<Integer> cache = new LinkedHashSet<>();
  private final BitSet read = new BitSet();

  /** Misses by thread and bank, which are routed at the end. */
  private final double[][] misses;

  private int thread;
  private long accesses;
  private long remoteAccesses;
  private long remoteLines;

  public Tally(Mesh mesh, LongToIntFunction bankOfLine) {
    this.mesh = mesh;
    this.bankOfLine = bankOfLine;
    misses = new double[mesh.banks().count()][mesh.banks().count()];
  }

  public void startThread(int number) {
    thread = number;
    cache.clear();
    read.clear();
  }

  public void access(long offset, boolean writes) {
    int line = Math.toIntExact(offset / (Mesh.LINE_BYTES / Double.BYTES));
    int bank = bankOfLine.applyAsInt(line);
    int cached = cache.size();
    cache.addLast(line);
    misses[thread][bank] += cache.size() - cached;
    if (cache.size() > mesh.cacheBytes() / Mesh.LINE_BYTES) {
      cache.removeFirst();
    }
    accesses++;
    if (bank != thread) {
      remoteAccesses++;
      if (!writes && !read.get(line)) {
        read.set(line);
        remoteLines++;
      }
    }
  }

  public Traffic traffic() {
    return new Routes(mesh).traffic(accesses, remoteAccesses, remoteLines, misses);
  }
}
