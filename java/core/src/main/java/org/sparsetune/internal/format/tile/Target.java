package org.sparsetune.internal.format.tile;

import java.util.Set;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.runtime.Caches;

/**
 * What an encoding is made for.
 *
 * @param caches halved for complex entries, since the encoders count in doubles
 * @param kernels the names of those that the back end has
 * @param inC whether they are the native ones, which know every index and value code
 * @param precision to which the values are rounded
 * @param taskEntries the most entries that an ordinary task should hold
 * @param fewValues whether value dictionaries are likely, which makes padding nearly free
 * @param ordered whether each row must be summed in one piece, from left to right
 */
public record Target(
    int threads,
    Caches caches,
    Set<String> kernels,
    boolean inC,
    Precision precision,
    int taskEntries,
    Target.Residence residence,
    boolean fewValues,
    boolean ordered) {
  /** Short enough to balance threads and not to hold up a garbage collection. */
  public static final int TASK_ENTRIES = 1 << 18;

  /** The longest row for a critical call: even if every entry misses, it takes some 10 ms. */
  public static final int CRITICAL_ENTRIES = 1 << 20;

  /** Storing a row's sum costs about as much as this many entries. */
  public static final int ROW_WORK = 2;

  /** Where the encoded matrix is when a call starts. */
  public enum Residence {
    PRIVATE_CACHE,
    SHARED_CACHE,
    MEMORY
  }

  public Target divided(int newThreads, int newTaskEntries) {
    return new Target(
        newThreads, caches, kernels, inC, precision, newTaskEntries, residence, fewValues, ordered);
  }

  public Target inOrder() {
    return new Target(
        threads, caches, kernels, inC, precision, taskEntries, residence, fewValues, true);
  }

  /** Returns this target with at least some tasks for each thread, to balance while they run. */
  public Target inTasks(Csr matrix, int perThread) {
    long work = matrix.nonzeros() + (long) ROW_WORK * matrix.rows() + 1;
    long entries = Math.ceilDiv(work, (long) threads * perThread);
    return threads == 1 ? this : divided(threads, (int) Math.min(taskEntries, entries));
  }

  public boolean runs(Layout layout) {
    return kernels.contains(layout.kernel());
  }
}
