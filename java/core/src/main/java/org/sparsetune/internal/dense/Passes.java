package org.sparsetune.internal.dense;

import org.sparsetune.internal.runtime.Job;
import org.sparsetune.internal.runtime.Visitor;
import org.sparsetune.internal.runtime.Workers;

/**
 * Passes over vectors, in chunks that fit L1. The chunks are the same for any number of threads,
 * and so are the sums. One pass runs at a time.
 */
public final class Passes implements Job {
  /** Works on entries [from, to), and returns their part of a sum. */
  @FunctionalInterface
  public interface Pass extends MemberPass {
    double over(int from, int to);

    @Override
    default double over(int from, int to, int member) {
      return over(from, to);
    }
  }

  /** Works on entries [from, to), and sums nothing. */
  @FunctionalInterface
  @SuppressWarnings("FunctionalInterfaceMethodChanged") // it only leaves out the sum
  public interface Loop extends MemberPass {
    void over(int from, int to);

    @Override
    default double over(int from, int to, int member) {
      over(from, to);
      return 0;
    }
  }

  /** A pass that is also told which member of a team runs it. */
  @FunctionalInterface
  interface MemberPass {
    double over(int from, int to, int member);
  }

  static final int CHUNK = 1024;
  private static final int MIN_CHUNKS_PER_THREAD = 4;
  private static final int MAX_TASKS_PER_THREAD = 8;
  private static final Pass NONE = (_, _) -> 0;

  private final int threads;
  private double[] sums = {};
  private MemberPass pass = NONE;
  private int length;
  private int tasks;

  public Passes(int threads) {
    this.threads = threads;
  }

  /** Runs a pass over {@code count} entries, and returns its sum. */
  public double run(int count, Pass work) {
    return runByMember(count, work);
  }

  public void forEach(int count, Loop work) {
    runByMember(count, work);
  }

  /** Visits each entry. It suits a pass that runs only a few times. */
  public void each(int count, Visitor visitor) {
    forEach(count, (from, to) -> Visitor.each(from, to, visitor));
  }

  double runByMember(int count, MemberPass work) {
    int chunks = Math.ceilDiv(count, CHUNK);
    if (sums.length < chunks) {
      sums = new double[chunks];
    }
    int used = Workers.threadsFor(chunks, MIN_CHUNKS_PER_THREAD, threads);
    tasks = used * Math.clamp(chunks / used / 64, 1, MAX_TASKS_PER_THREAD);
    length = count;
    pass = work;
    Workers.run(this, 0, tasks, used);
    pass = NONE;
    return sum(sums, 0, chunks);
  }

  @Override
  public void run(int task, int member) {
    long chunks = Math.ceilDiv(length, CHUNK);
    for (int chunk = (int) (chunks * task / tasks); chunk < chunks * (task + 1) / tasks; chunk++) {
      sums[chunk] = pass.over(chunk * CHUNK, (int) Math.min(length, (chunk + 1L) * CHUNK), member);
    }
  }

  /** Throws unless there is a y for each x. */
  public static void checkCounts(Object[] x, Object[] y) {
    if (x.length != y.length) {
      throw new IllegalArgumentException(
          "x holds %d vectors, but y holds %d".formatted(x.length, y.length));
    }
  }

  public double sum(double[] a) {
    return run(a.length, (from, to) -> sum(a, from, to));
  }

  /** Adds in ascending order. */
  public static double sum(double[] a, int from, int to) {
    double sum = 0;
    for (int i = from; i < to; i++) {
      sum += a[i];
    }
    return sum;
  }

  public double dot(double[] a, double[] b) {
    return run(a.length, (from, to) -> dot(a, b, from, to));
  }

  /** Four sums, since the JIT compiler may not reorder one. */
  public static double dot(double[] a, double[] b, int from, int to) {
    double s0 = 0;
    double s1 = 0;
    double s2 = 0;
    double s3 = 0;
    int i = from;
    for (; i < to - 3; i += 4) {
      s0 += a[i] * b[i];
      s1 += a[i + 1] * b[i + 1];
      s2 += a[i + 2] * b[i + 2];
      s3 += a[i + 3] * b[i + 3];
    }
    for (; i < to; i++) {
      s0 += a[i] * b[i];
    }
    return (s0 + s1) + (s2 + s3);
  }
}
