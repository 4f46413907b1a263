package org.sparsetune.graph.internal;

import java.util.EnumSet;
import java.util.Set;
import org.sparsetune.internal.memory.NativeMemory;
import org.sparsetune.internal.memory.OffHeap;

/** What makes betweenness fast. Only the benchmark leaves any out, to show what each adds. */
public record Techniques(Set<Techniques.Kind> used) {
  public static final Techniques ALL = new Techniques(EnumSet.allOf(Kind.class));

  /** One technique. */
  public enum Kind {
    LANES,
    PULLING,
    RELABELLING,
    HUGE_PAGES,
    PREFETCH,
    BALANCING
  }

  boolean has(Kind kind) {
    return used.contains(kind);
  }

  OffHeap allocate(long bytes) {
    return NativeMemory.allocate(bytes, has(Kind.HUGE_PAGES));
  }
}
