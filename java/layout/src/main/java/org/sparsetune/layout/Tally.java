package org.sparsetune.layout;

import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Follows the accesses of one thread after another. No line is invalidated, so threads do not
 * affect each other.
 */
final class Tally {

  private final Mesh mesh;
  private final LongToIntFunction bankOfLine;
  private final LinkedHashSet<Integer> cache = new LinkedHashSet<>();
  private final BitSet read = new BitSet();

  /** Misses by thread and bank, which are routed at the end. */
  private final long[][] misses;

  private int thread;
  private long accesses;
  private long remoteAccesses;
  private long remoteLines;

  Tally(Mesh mesh, LongToIntFunction bankOfLine) {
    this.mesh = mesh;
    this.bankOfLine = bankOfLine;
    misses = new long[mesh.banks().count()][mesh.banks().count()];
  }

  void startThread(int number) {
    thread = number;
    cache.clear();
    read.clear();
  }

  void access(long offset, boolean writes) {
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

  Traffic traffic() {
    int tiles = misses.length;
    long[] load = new long[tiles * tiles];
    long remoteMisses = 0;
    for (int reader = 0; reader < tiles; reader++) {
      for (int bank = 0; bank < tiles; bank++) {
        remoteMisses += bank == reader ? 0 : misses[reader][bank];
        for (int at = bank, next; at != reader; at = next) {
          int across = Integer.signum(reader % mesh.columns() - at % mesh.columns());
          next = at + (across != 0 ? across : mesh.columns() * Integer.signum(reader - at));
          load[at * tiles + next] += misses[reader][bank];
        }
      }
    }
    List<Traffic.Link> links =
        IntStream.range(0, load.length)
            .filter(i -> load[i] > 0)
            .mapToObj(i -> new Traffic.Link(i / tiles, i % tiles, load[i]))
            .toList();
    return new Traffic(
        accesses, remoteAccesses, remoteLines, remoteMisses, LongStream.of(load).sum(), links);
  }
}
