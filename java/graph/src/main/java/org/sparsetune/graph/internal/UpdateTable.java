package org.sparsetune.graph.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.runtime.OffHeap;
import org.sparsetune.internal.runtime.Workers;

/** The table of RandomAccess, in which word i starts as i. */
public final class UpdateTable implements AutoCloseable {
  /** Lets the JIT compiler swap its best code in, and leaves tasks for an idle thread to take. */
  private static final int LOG2_TASK = 20;

  private static final int TASKS_PER_THREAD = 16;

  private final OffHeap block;
  private final MemorySegment table;
  private final long mask;
  private final int threads;

  public UpdateTable(int log2, boolean hugePages, int threads) {
    this.threads = threads;
    mask = (1L << log2) - 1;
    block = OffHeap.allocate(words() * Long.BYTES, hugePages);
    table = block.segment();
    Workers.run(
        (task, _) -> {
          for (long i = (long) task << LOG2_TASK, end = Math.min(words(), i + (1 << LOG2_TASK));
              i < end;
              i++) {
            table.setAtIndex(JAVA_LONG, i, i);
          }
        },
        0,
        (int) (mask >> LOG2_TASK) + 1,
        threads);
  }

  public long words() {
    return mask + 1;
  }

  /** Applies the {@code count} updates that follow word {@code first} of the stream. */
  public void update(long first, long count, int queues, int length, boolean inC) {
    int tasks = Math.clamp(count >> LOG2_TASK, threads, threads * TASKS_PER_THREAD);
    long steps = count / tasks / queues;
    Workers.run(
        (task, _) -> {
          long[] starts = new long[queues];
          Arrays.setAll(
              starts, queue -> UpdateStream.at(first + ((long) task * queues + queue) * steps));
          if (inC) {
            try (Arena arena = Arena.ofConfined()) {
              Abi.st_update_table(
                  table, mask, arena.allocateFrom(JAVA_LONG, starts), queues, length, steps);
            }
          } else {
            LongStream.of(starts).forEach(start -> updateInJava(start, steps));
          }
        },
        0,
        tasks,
        threads);
    long done = steps * queues * tasks;
    updateInJava(UpdateStream.at(first + done), count - done);
  }

  private void updateInJava(long start, long steps) {
    long word = start;
    for (long done = 0; done < steps; done += 1 << LOG2_TASK) {
      word = updateSome(word, (int) Math.min(steps - done, 1 << LOG2_TASK));
    }
  }

  private long updateSome(long start, int steps) {
    long word = start;
    for (int i = 0; i < steps; i++) {
      word = UpdateStream.next(word);
      table.setAtIndex(JAVA_LONG, word & mask, table.getAtIndex(JAVA_LONG, word & mask) ^ word);
    }
    return word;
  }

  public long sum() {
    return LongStream.range(0, words()).map(i -> table.getAtIndex(JAVA_LONG, i)).sum();
  }

  /** Replays the stream from its start, on one thread and with no jump, as the rules verify. */
  public long undoAndCountErrors(long updates) {
    updateInJava(1, updates);
    return LongStream.range(0, words()).filter(i -> table.getAtIndex(JAVA_LONG, i) != i).count();
  }

  @Override
  public void close() {
    block.close();
  }
}
