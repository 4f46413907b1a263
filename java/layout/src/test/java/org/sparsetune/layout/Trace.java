package org.sparsetune.layout;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.sparsetune.layout.internal.model.Tally;
import org.sparsetune.layout.internal.nest.Access;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Names;
import org.sparsetune.layout.internal.nest.Node;
import org.sparsetune.layout.internal.nest.Range;
import org.sparsetune.layout.internal.nest.Statement;
import org.sparsetune.layout.internal.place.ArrayPlace;
import org.sparsetune.layout.internal.place.Placement;
import org.sparsetune.layout.internal.place.Strip;

/** The model's reference: follows one outer iteration access by access, through real caches. */
final class Trace {
  private final Placement placement;
  private final Tally tally;
  private final Map<String, Long> values = new HashMap<>();
  private int thread;

  private Trace(DataLayout layout, Mesh mesh) {
    placement = layout.placement;
    tally = new Tally(mesh, line -> mesh.banks().of(line * Mesh.LINE_BYTES / Double.BYTES));
  }

  /** Takes programs of loops and statements only. */
  static Traffic of(DataLayout layout, Mesh mesh) {
    Trace trace = new Trace(layout, mesh);
    for (; trace.thread < mesh.banks().count(); trace.thread++) {
      trace.tally.startThread(trace.thread);
      trace.values.put(Names.BANK, (long) trace.thread);
      trace.values.put(Names.HOME, (long) trace.thread);
      trace.follow(layout.placement.body, false);
    }
    return trace.tally.traffic();
  }

  private long value(Affine sum) {
    long value = sum.constant();
    for (Map.Entry<String, Long> term : sum.terms().entrySet()) {
      value += term.getValue() * values.get(term.getKey());
    }
    return value;
  }

  private void follow(List<Node> nodes, boolean inNest) {
    for (Node node : nodes) {
      if (!inNest && !node.hasParallelLoop() && thread > 0) {
        continue;
      }
      if (node instanceof Loop loop) {
        Range all = new Range(value(loop.first()), value(loop.last()));
        Range range = all;
        if (loop.isParallel()) {
          range =
              all.intersection(
                  placement
                      .strip(loop)
                      .orElse(Strip.even(all, placement.banks.count()))
                      .indices(thread));
        } else if (loop.role() == Loop.Role.SEQUENTIAL && loop.hasParallelLoop()) {
          range = new Range(all.middle(), all.middle());
        }
        for (long i = range.low(); i <= range.high(); i++) {
          values.put(loop.variable(), i);
          follow(loop.body(), inNest || loop.isParallel());
        }
      } else {
        Statement statement = (Statement) node;
        statement.value().reads().stream().distinct().forEach(read -> touch(read, false));
        touch(statement.target(), true);
      }
    }
  }

  private void touch(Access access, boolean writes) {
    ArrayPlace array = placement.array(access.array());
    long offset = array.offset(access.subscripts().stream().mapToLong(this::value).toArray());
    tally.access((array.startByte + offset * array.elementBytes()) / Double.BYTES, writes);
  }
}
