package org.sparsetune.internal.dense;

import java.util.Arrays;
import org.sparsetune.internal.runtime.Workers;

/**
 * Copies, scales and multiplies {@link DenseVector}s of any kind, a short piece at a time, so that
 * no step holds up a garbage collection. One pass runs at a time, and none allocates.
 */
public final class ViewPasses {
  private final Passes parallel;
  private final Passes serial = new Passes(1);

  // Buffers for each member of a team.
  private final double[][] first;
  private final double[][] second;
  private final float[][] spare;

  private final Passes.MemberPass scale = this::scale;
  private final Passes.MemberPass dot = this::dot;
  private DenseVector source = new DenseVector("");
  private DenseVector target = source;
  private double factor;

  public ViewPasses(int threads) {
    parallel = new Passes(threads);
    first = new double[Workers.members(threads)][Passes.CHUNK];
    second = new double[first.length][Passes.CHUNK];
    spare = new float[first.length][Passes.CHUNK];
  }

  /** Sets {@code to} = {@code by} times {@code from}. If {@code by} is 0, nothing is read. */
  public void scale(double by, DenseVector from, DenseVector to) {
    factor = by;
    run(from, to, scale);
  }

  public void copy(DenseVector from, DenseVector to) {
    scale(1, from, to);
  }

  /** Returns the dot product, with the bits of {@link Passes#dot(double[], double[])}. */
  public double dot(DenseVector a, DenseVector b) {
    return run(a, b, dot);
  }

  private double run(DenseVector a, DenseVector b, Passes.MemberPass pass) {
    source = a;
    target = b;
    return (a.isShared() && b.isShared() ? parallel : serial).runByMember((int) a.length(), pass);
  }

  private double scale(int from, int to, int member) {
    double[] piece = first[member];
    int count = to - from;
    double by = factor;
    if (by == 0) {
      Arrays.fill(piece, 0, count, 0);
    } else {
      source.read(from, count, piece, spare[member]);
    }
    for (int i = 0; by != 1 && i < count; i++) {
      piece[i] *= by;
    }
    target.write(from, count, piece, spare[member]);
    return 0;
  }

  private double dot(int from, int to, int member) {
    source.read(from, to - from, first[member], spare[member]);
    target.read(from, to - from, second[member], spare[member]);
    return Passes.dot(first[member], second[member], 0, to - from);
  }
}
