package org.sparsetune.internal.encode;

import java.util.function.Function;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.matrix.CsrStorage;

/** How a whole matrix is laid out. Within it, each panel of rows still picks its own layouts. */
public interface Strategy {
  String label();

  /** Returns a layout that the back end must run for this strategy. */
  Layout needs();

  /** Returns the number of entries that a task should hold at most. */
  default long taskEntries(Target target) {
    return target.taskEntries();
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

  /** Does whatever needs the whole matrix, and returns a maker of one encoder for each thread. */
  Function<Workspace, RangeEncoder> prepare(CsrStorage matrix, Target target, WorkBuffer work);

  /** Turns a task's rows into tiles. */
  @FunctionalInterface
  interface RangeEncoder {
    /** Emits to its workspace tiles that set every row in [from, to), counted from {@code from}. */
    void encode(int from, int to);
  }
}
