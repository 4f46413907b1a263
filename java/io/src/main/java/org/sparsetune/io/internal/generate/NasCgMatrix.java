package org.sparsetune.io.internal.generate;

import java.util.Arrays;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.NasCg;

/** The matrix of the NAS CG benchmark: a weighted sum of sparse outer products, shifted. */
public final class NasCgMatrix {

  private static final double RCOND = 0.1;
  private static final long MULTIPLIER = 1_220_703_125;
  private static final long MODULUS = 1L << 46;

  private final int order;
  private final int nonzer;

  /** Vector i has up to nonzer + 1 entries, from position i (nonzer + 1). */
  private final int[] position;

  private final double[] value;
  private final int[] length;
  private long state = 314_159_265;

  private NasCgMatrix(int order, int nonzer) {
    this.order = order;
    this.nonzer = nonzer;
    position = new int[order * (nonzer + 1)];
    value = new double[position.length];
    length = new int[order];
    draw(); // the benchmark throws its first number away
    for (int i = 0; i < order; i++) {
      makeVector(i);
    }
  }

  /** Returns the order of a class's matrix, or the text itself if it names no class. */
  public static String orderOf(String size) {
    return NasCg.CLASSES.stream()
        .filter(c -> c.name().equalsIgnoreCase(size))
        .map(c -> Integer.toString(c.order()))
        .findFirst()
        .orElse(size);
  }

  /** An order between the classes takes the parameters of the next larger class. */
  public static CsrMatrix make(int order) {
    NasCg like = NasCg.CLASSES.stream().filter(c -> c.order() >= order).findFirst().orElseThrow();
    return new NasCgMatrix(order, Math.min(order, like.nonzer())).assemble(like.shift());
  }

  private double draw() {
    state = (state * MULTIPLIER) & (MODULUS - 1);
    return (double) state / MODULUS;
  }

  private void makeVector(int i) {
    int powerOfTwo = Math.max(1, Integer.highestOneBit(order - 1) * 2);
    while (length[i] < nonzer) {
      double drawn = draw();
      int at = (int) (powerOfTwo * draw());
      if (at < order && slot(i, at) == end(i)) {
        set(i, at, drawn);
      }
    }
    set(i, i, 0.5);
  }

  private int end(int i) {
    return i * (nonzer + 1) + length[i];
  }

  /** Returns where vector i keeps a component, or else its end. */
  private int slot(int i, int component) {
    int k = i * (nonzer + 1);
    while (k < end(i) && position[k] != component) {
      k++;
    }
    return k;
  }

  private void set(int i, int component, double to) {
    int k = slot(i, component);
    length[i] += k == end(i) ? 1 : 0;
    position[k] = component;
    value[k] = to;
  }

  private CsrMatrix assemble(double shift) {
    double[] weight = new double[order];
    double ratio = Math.pow(RCOND, 1.0 / order);
    Arrays.setAll(weight, i -> i == 0 ? 1 : weight[i - 1] * ratio);
    // For each row, a list of the slots that hold its component, by rising vector.
    int[] firstSlot = new int[order];
    int[] nextSlot = new int[position.length];
    Arrays.fill(firstSlot, -1);
    for (int i = order - 1; i >= 0; i--) {
      for (int k = i * (nonzer + 1); k < end(i); k++) {
        nextSlot[k] = firstSlot[position[k]];
        firstSlot[position[k]] = k;
      }
    }
    return RowBuffer.square(
        order,
        (row, entries) -> {
          for (int own = firstSlot[row]; own >= 0; own = nextSlot[own]) {
            int i = own / (nonzer + 1);
            for (int k = i * (nonzer + 1); k < end(i); k++) {
              double term = value[k] * (weight[i] * value[own]);
              entries.add(position[k], i == row && k == own ? term + RCOND - shift : term);
            }
          }
        });
  }
}
