package org.sparsetune.internal.direct.front;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class FrontPoolProperties {
  private record Piece(long address, int length, long mark) {}

  @Property(seed = "1", tries = 50)
  void piecesNeverOverlapAndJoinAgainWhenGivenBack(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Piece> held = new ArrayList<>();
    try (FrontPool pool = new FrontPool(4000, Long.BYTES)) {
      for (int step = 0; step < 200 || !held.isEmpty(); step++) {
        if (step < 200 && (held.isEmpty() || random.nextInt(5) < 3)) {
          int length = 8 * random.nextInt(1, 60);
          long address = random.nextBoolean() ? pool.take(length) : pool.borrow(length);
          long[] marks = new long[length];
          Arrays.fill(marks, step);
          pool.memory(address, length).copyFrom(MemorySegment.ofArray(marks));
          held.add(new Piece(address, length, step));
        } else {
          Piece piece = held.remove(random.nextInt(held.size()));
          assertThat(pool.memory(piece.address, piece.length).toArray(JAVA_LONG))
              .containsOnly(piece.mark);
          pool.give(piece.address, piece.length);
        }
      }
      assertThat(pool.take(4000)).isZero();
    }
  }
}
