package org.sparsetune.internal.matrix;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import org.sparsetune.internal.runtime.Scratch;
import org.sparsetune.internal.runtime.Visitor;
import org.sparsetune.internal.runtime.Workers;

/** Some rows, cut into consecutive ranges of about equal work, which the workers then share. */
public final class Partition {
  /** A smaller range takes less time than waking a worker. */
  private static final int MIN_RANGE_WORK = 1 << 14;

  private static final int RANGES_PER_THREAD = 8;

  /** Works on the rows from {@code from} up to {@code to}. */
  public interface Task {
    /** The range's number is below {@link #count}. */
    void run(int from, int to, int range);
  }

  /** The same, with the thread's scratch memory. */
  public interface ScratchTask<S> {
    void run(int from, int to, int range, S scratch);
  }

  private final int[] first;
  private final int threads;

  /**
   * Makes a few ranges for each thread.
   *
   * @param workBefore the entries in all rows before a row. Each row counts as one more.
   */
  public Partition(int rows, IntToLongFunction workBefore, int threads) {
    this(rows, workBefore, threads, RANGES_PER_THREAD);
  }

  /** Makes at most so many ranges for each thread, for a job that keeps a table for each range. */
  public Partition(int rows, IntToLongFunction workBefore, int threads, int rangesPerThread) {
    long work = workBefore.applyAsLong(rows) + rows;
    int members = Workers.members(threads);
    int count = members == 1 ? 1 : Math.clamp(work / MIN_RANGE_WORK, 1, members * rangesPerThread);
    first =
        cut(
            rows,
            row -> workBefore.applyAsLong(row) + row,
            count,
            range -> work / count * range,
            1);
    this.threads = Math.min(threads, count);
  }

  public static Partition of(CompressedRows matrix, int threads) {
    return new Partition(matrix.rows(), matrix::rowStart, threads);
  }

  /**
   * Returns the first row of each of some ranges, and then the row count. Multiplies and sweeps
   * choose their own number of ranges, since their bits depend on it.
   *
   * @param goal the work that should come before a range
   * @param unit what each range's first row is a multiple of
   */
  public static int[] cut(
      int rows, IntToLongFunction workBefore, int count, IntToLongFunction goal, int unit) {
    int[] first = new int[count + 1];
    for (int range = 1; range < count; range++) {
      first[range] =
          firstReaching(goal.applyAsLong(range), first[range - 1], rows, workBefore) / unit * unit;
    }
    first[count] = rows;
    return first;
  }

  /** Returns the first row in [from, to] at which a rising function reaches a goal, or to. */
  public static int firstReaching(long goal, int from, int to, IntToLongFunction rising) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (rising.applyAsLong(middle) < goal) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  public int count() {
    return first.length - 1;
  }

  /** Returns a range's first row; for {@link #count}, the row count. */
  public int first(int range) {
    return first[range];
  }

  /** Returns the most threads that work on it. */
  public int members() {
    return Workers.members(threads);
  }

  public void run(Task task) {
    Workers.run((range, _) -> task.run(first[range], first[range + 1], range), 0, count(), threads);
  }

  /** Gives each thread its own scratch memory, and starts no more ranges once one has failed. */
  public <S> void run(Supplier<S> factory, ScratchTask<S> task) {
    Scratch<S> scratch = new Scratch<>(threads, factory);
    AtomicBoolean failed = new AtomicBoolean();
    Workers.run(
        (range, member) -> {
          try {
            if (!failed.get()) {
              task.run(first[range], first[range + 1], range, scratch.of(member));
            }
          } catch (RuntimeException | Error e) {
            failed.set(true);
            throw e;
          }
        },
        0,
        count(),
        threads);
  }

  /** Visits each row by its number. */
  public void each(Visitor visitor) {
    run((from, to, _) -> Visitor.each(from, to, visitor));
  }

  /** Visits each of a matrix's rows, with a visitor for each thread. */
  public void visit(CompressedRows matrix, Supplier<RowVisitor> visitors) {
    run(visitors, (from, to, _, visitor) -> visitor.visitRows(matrix, from, to));
  }

  /** Returns the sum of a term for each row. */
  public long sum(IntToLongFunction term) {
    AtomicLong total = new AtomicLong();
    run(
        (from, to, _) -> {
          long sum = 0;
          for (int row = from; row < to; row++) {
            sum += term.applyAsLong(row);
          }
          total.addAndGet(sum);
        });
    return total.get();
  }

  /** Returns any row that passes a test, or -1. It stops soon after it has found one. */
  public int findAny(IntPredicate test) {
    AtomicInteger found = new AtomicInteger(-1);
    run(
        (from, to, _) -> {
          for (int row = from; row < to && found.get() < 0; row++) {
            if (test.test(row)) {
              found.set(row);
            }
          }
        });
    return found.get();
  }
}
