package org.sparsetune.internal.algebra;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.sparsetune.internal.runtime.OffHeap;

/**
 * Holds the entries of some ranges of rows until their place in a matrix is known. Each thread
 * fills one huge page after the other, and a page is freed once its entries have moved on.
 */
final class KeptRows implements AutoCloseable {
  private static final long PAGE_ENTRIES = OffHeap.HUGE_PAGE_BYTES / Stretch.ENTRY_BYTES;
  private static final int GROWTH = 8;

  /** Some entries, and a share of their block. */
  private record Piece(OffHeap block, Stretch entries) {}

  private final List<ArrayDeque<Piece>> byRange;
  private final Queue<Writer> writers = new ConcurrentLinkedQueue<>();

  KeptRows(int ranges) {
    byRange = Stream.generate(() -> new ArrayDeque<Piece>(1)).limit(ranges).toList();
  }

  /** Returns a writer for one thread, which guesses how many entries it will keep. */
  Writer newWriter(long expected) {
    Writer writer = new Writer(expected);
    writers.add(writer);
    return writer;
  }

  /** One thread's block. */
  final class Writer {
    private OffHeap block = OffHeap.allocate(0);
    private Stretch room = Stretch.in(block);
    private long nextCapacity;

    private Writer(long expected) {
      nextCapacity = expected;
    }

    /** Returns where the next entries go, with room for at least so many. */
    Stretch room(long least) {
      if (room.size() < least) {
        long capacity = Math.max(least, Math.min(nextCapacity, PAGE_ENTRIES));
        OffHeap fresh = OffHeap.allocate(capacity * Stretch.ENTRY_BYTES);
        block.close();
        block = fresh;
        room = Stretch.in(block);
        nextCapacity = GROWTH * capacity;
      }
      return room;
    }

    /** Adds the first entries of that room to a range. */
    void keep(int range, long entries) {
      if (entries > 0) {
        byRange.get(range).add(new Piece(block.share(), room.part(0, entries)));
        room = room.from(entries);
      }
    }
  }

  /** Copies a range's entries to a position, and lets go of them. */
  void move(int range, Stretch target, long position) {
    for (Piece piece; (piece = byRange.get(range).poll()) != null; ) {
      try {
        piece.entries.copyTo(target, position);
        position += piece.entries.size();
      } finally {
        piece.block.close();
      }
    }
  }

  @Override
  public void close() {
    writers.forEach(writer -> writer.block.close());
    byRange.forEach(pieces -> pieces.forEach(piece -> piece.block.close()));
  }
}
