package org.sparsetune.internal.format.tile;

import java.util.function.Function;
import org.sparsetune.internal.matrix.Csr;

/** How a whole matrix is laid out. Within it, each panel of rows may still pick its own layouts. */
public interface Strategy {
  /** The larger a mirrored task, the fewer of its entries have their twins in other tasks. */
  int MIRRORED_TASK_FACTOR = 32;

  int MIRRORED_TASK_ENTRIES = MIRRORED_TASK_FACTOR * Target.TASK_ENTRIES;

  String label();

  /** Returns a layout that the back end must run for this strategy. */
  Layout needs();

  /** Returns the number of entries that a task should hold at most. */
  default long taskEntries(Target target) {
    return (long) target.taskEntries() * (mirrored() ? MIRRORED_TASK_FACTOR : 1);
  }

  /** Returns the multiple of rows on which tasks and panels must start. */
  default int rowAlignment() {
    return 1;
  }

  /** Returns whether an entry and its twin may be stored once. */
  default boolean mirrored() {
    return false;
  }

  /** Returns whether this is CSR as the papers have it: whole rows, and equal entries a thread. */
  default boolean isPlainCsr() {
    return false;
  }

  /** Returns whether the kernels read the matrix's own arrays, so that nothing is encoded. */
  default boolean isInPlace() {
    return false;
  }

  /** Does whatever needs the whole matrix, and returns a maker of one encoder for each thread. */
  Function<TaskBuilder, RangeEncoder> prepare(Csr matrix, Target target, WorkBuffer work);

  /** Turns a task's rows into tiles. */
  @FunctionalInterface
  interface RangeEncoder {
    /** Emits to its builder tiles that set every row in [from, to), counted from {@code from}. */
    void encode(int from, int to);
  }
}
