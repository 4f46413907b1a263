package org.sparsetune.internal.runtime;

/**
 * Work on one row, node or slice at a time.
 *
 * <p>The JIT compiler compiles a hot method, then each loop that calls it with the method inlined,
 * and a long loop a second time while it runs. Most programs set up only once, and would wait for
 * all of that. All visitors share the one loop here, which therefore inlines none of them, and so
 * each is compiled once. That costs a few nanoseconds a visit.
 */
public interface Visitor {
  void visit(int index);

  /** Visits the indices from {@code from} up to {@code to}, in order. */
  static void each(int from, int to, Visitor visitor) {
    for (int index = from; index < to; index++) {
      visitor.visit(index);
    }
  }
}
