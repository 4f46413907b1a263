package org.sparsetune.internal.dense;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Lends work vectors, and keeps them for the next borrower, so that solving again allocates none. A
 * borrowed vector holds whatever it last held. One thread uses a workspace at a time.
 */
public final class Workspace {
  private final List<double[]> vectors = new ArrayList<>();
  private final BitSet lent = new BitSet();

  /** Some loans, which all end when it is closed. */
  public final class Scope implements AutoCloseable {
    private final BitSet own = new BitSet();

    private Scope() {}

    public double[] take(int length) {
      int index = lent.nextClearBit(0);
      while (index < vectors.size() && vectors.get(index).length != length) {
        index = lent.nextClearBit(index + 1);
      }
      if (index == vectors.size()) {
        vectors.add(new double[length]);
      }
      lent.set(index);
      own.set(index);
      return vectors.get(index);
    }

    public double[] zeros(int length) {
      double[] vector = take(length);
      Arrays.fill(vector, 0);
      return vector;
    }

    @Override
    public void close() {
      lent.andNot(own);
      own.clear();
    }
  }

  public Scope open() {
    return new Scope();
  }

  /** Lets go of all vectors. No scope may be open. */
  public void clear() {
    vectors.clear();
  }
}
