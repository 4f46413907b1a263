package org.sparsetune.internal.algebra;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Rows;
import org.sparsetune.internal.runtime.Scratch;
import org.sparsetune.internal.runtime.Workers;

/** A matrix's rows, cut into ranges of equal work for the workers. */
public final class RowRanges {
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

  /** Takes the work in all rows before a row, in entries. Each row counts as one more. */
  public RowRanges(int rows, IntToLongFunction workBefore, int threads) {
    first = Rows.ranges(rows, row -> workBefore.applyAsLong(row) + row, threads);
    this.threads = Math.min(threads, first.length - 1);
  }

  public static RowRanges of(Csr matrix, int threads) {
    return new RowRanges(matrix.rows(), matrix::rowStart, threads);
  }

  int count() {
    return first.length - 1;
  }

  int members() {
    return Workers.members(threads);
  }

  public void run(Task task) {
    Workers.run(
        (range, _) -> task.run(first[range], first[range + 1], range),
        0,
        first.length - 1,
        threads);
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
}
