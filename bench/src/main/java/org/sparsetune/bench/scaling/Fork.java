package org.sparsetune.bench.scaling;

import java.util.ArrayList;
import java.util.List;

/**
 * Tasks that would have run side by side. Each is some spans of time on one thread, with an inner
 * fork between each span and the next.
 *
 * @param site the method that started them
 * @param parent for a tree, each task's parent or -1; for independent tasks, empty
 * @param isUpward whether a tree's tasks wait for their children, and not for their parents
 */
@SuppressWarnings("ArrayRecordComponent") // forks are never compared
record Fork(String site, int threads, List<Fork.Strand> tasks, int[] parent, boolean isUpward) {
  /** What one thread does in order. Its spans are numbers in a {@link Recording}. */
  record Strand(List<Integer> spans, List<Fork> forks) {
    Strand() {
      this(new ArrayList<>(), new ArrayList<>());
    }
  }

  boolean isTree() {
    return parent.length > 0;
  }
}
