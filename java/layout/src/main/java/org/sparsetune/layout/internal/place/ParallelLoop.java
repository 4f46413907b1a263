package org.sparsetune.layout.internal.place;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Domain;
import org.sparsetune.layout.internal.nest.Kernel;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Node;
import org.sparsetune.layout.internal.nest.Range;

/** A loop that threads share, and all values that its variable takes. */
record ParallelLoop(Loop header, Range range) {
  /** With known sizes any distance is a constant, so one that spans much of the loop is none. */
  private static final int LEAST_REACH = 4;

  private static final int SHARE_OF_LOOP = 4;

  /** Returns those of a program, by their variables. */
  static Map<String, ParallelLoop> of(Kernel kernel) {
    Map<String, ParallelLoop> loops = new LinkedHashMap<>();
    collect(kernel.body(), Domain.TOP, loops);
    return loops;
  }

  private static void collect(List<Node> nodes, Domain outer, Map<String, ParallelLoop> loops) {
    for (Node node : nodes) {
      Domain domain = node instanceof Loop loop ? outer.in(loop) : outer;
      if (node instanceof Loop loop && loop.isParallel()) {
        Affine index = Affine.of(loop.variable());
        Range range = new Range(index.lowest(domain.loops()), index.highest(domain.loops()));
        loops.put(loop.variable(), new ParallelLoop(domain.loops().getLast(), range));
      } else {
        node.bodies().forEach(body -> collect(body, domain, loops));
      }
    }
  }

  String name() {
    return header.variable();
  }

  /** Returns how many iterations away an element may lie and still count as near. */
  double reach() {
    return Math.max(LEAST_REACH, range.length() / SHARE_OF_LOOP);
  }

  boolean isNarrow(Range rest, long factor) {
    return rest.high() - rest.low() <= 2 * reach() * Math.abs(factor);
  }
}
