package org.sparsetune.internal.format.tile;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.sparsetune.internal.algebra.Mirroring;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.runtime.StreamPool;
import org.sparsetune.internal.runtime.Workers;

/**
 * What an encoding needs to take new values: each tile's sources, and its {@link Ties}. It lies off
 * the heap, and takes 4 bytes for each stored value and 8 for each tie.
 */
public final class ValueMap implements AutoCloseable {
  private record Sources(MemorySegment stream, long base) {}

  private final long nonzeros;
  private final StreamPool pool = new StreamPool();
  private final Map<Integer, Sources> tiles = new ConcurrentHashMap<>();
  private final List<MemorySegment> ties = Collections.synchronizedList(new ArrayList<>());

  private Mirroring mirroring = Mirroring.NONE;

  public ValueMap(long nonzeros) {
    this.nonzeros = nonzeros;
  }

  void addTile(int number, Tile tile, long base) {
    tiles.put(number, new Sources(copy(tile.sources(), tile.slots()), base));
  }

  void addTies(int[] pairs, int count) {
    ties.add(copy(pairs, count));
  }

  private MemorySegment copy(int[] numbers, int count) {
    MemorySegment stream = pool.allocate((long) count * Integer.BYTES, nonzeros * Integer.BYTES);
    MemorySegment.copy(numbers, 0, stream, JAVA_INT, 0, count);
    return stream;
  }

  /** Notes that the encoding stores twins once, unless that is {@code NONE}. */
  public void require(Mirroring twins) {
    mirroring = twins;
  }

  void seal() {
    pool.trim();
  }

  /** Returns whether the encoding can hold the values of a matrix on its pattern. */
  public boolean fits(AnyCsr matrix, int threads) {
    AtomicBoolean broken = new AtomicBoolean();
    Workers.run(
        (piece, _) -> {
          if (!broken.get() && !Ties.hold(ties.get(piece), matrix.real().view())) {
            broken.set(true);
          }
        },
        0,
        ties.size(),
        threads);
    return !broken.get()
        && (mirroring == Mirroring.NONE || Mirroring.of(matrix, threads) == mirroring);
  }

  /**
   * Points a reader at a tile, and returns an array that starts with its sources until the next
   * call.
   */
  public int[] sources(int tile, ValueReader reader) {
    Sources sources = requireNonNull(tiles.get(tile));
    reader.setBase(sources.base());
    return reader.load(sources.stream());
  }

  @Override
  public void close() {
    pool.close();
  }
}
