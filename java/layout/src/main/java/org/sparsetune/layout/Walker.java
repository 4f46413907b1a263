package org.sparsetune.layout;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Runs one outer iteration of a program for its addresses alone. */
final class Walker {
  private final DataLayout layout;
  private final List<Consumer<Tally>> steps;

  /** Each loop variable's value, by its depth. */
  private final long[] values = new long[16];

  private int thread;

  Walker(DataLayout layout) {
    this.layout = layout;
    double work =
        layout.program.body.stream()
            .flatMap(node -> node.sites(List.of()))
            .mapToDouble(Walker::mostRuns)
            .sum();
    if (work > Mesh.MOST_ACCESSES || layout.length() > 8 * Mesh.MOST_ACCESSES) {
      throw new IllegalArgumentException(
          "the model follows up to "
              + Mesh.MOST_ACCESSES
              + " accesses, on 8 times as many doubles; make the parameters smaller");
    }
    steps = compile(layout.program.body, List.of());
  }

  private static double mostRuns(Site site) {
    int shared = site.sharedLoop().map(site.loops()::indexOf).orElse(0);
    return site.loops().stream()
        .skip(shared)
        .mapToDouble(loop -> Math.max(1, loop.end().plus(-1, loop.first()).highest(site.loops())))
        .reduce(1, (a, b) -> a * b);
  }

  void walk(int number, Tally tally) {
    thread = number;
    steps.forEach(step -> step.accept(tally));
  }

  private LongSupplier compile(Affine sum, List<Loop> loops) {
    long[] factors = loops.stream().mapToLong(loop -> sum.coefficient(loop.variable())).toArray();
    return () -> {
      long value = sum.constant();
      for (int depth = 0; depth < factors.length; depth++) {
        value += factors[depth] * values[depth];
      }
      return value;
    };
  }

  private List<Consumer<Tally>> compile(List<Node> nodes, List<Loop> loops) {
    List<Consumer<Tally>> compiled = new ArrayList<>();
    for (Node node : nodes) {
      if (node instanceof Loop loop) {
        if (loop.sites(loops).findAny().isPresent()) {
          compiled.add(compile(loop, loops));
        }
      } else {
        node.sites(loops).forEach(site -> compiled.add(compile(site)));
      }
    }
    return compiled;
  }

  private Consumer<Tally> compile(Site site) {
    ArrayLayout array = layout.array(site.access().array());
    List<LongSupplier> subscripts =
        site.access().subscripts().stream()
            .map(subscript -> compile(subscript, site.loops()))
            .toList();
    long[] index = new long[subscripts.size()];
    boolean serial = site.sharedLoop().isEmpty();
    return tally -> {
      if (!serial || thread == 0) {
        Arrays.setAll(index, d -> subscripts.get(d).getAsLong());
        tally.access(array.offset(index), site.writes());
      }
    };
  }

  private Consumer<Tally> compile(Loop loop, List<Loop> outer) {
    LongSupplier first = compile(loop.first(), outer);
    LongSupplier end = compile(loop.end(), outer);
    List<Consumer<Tally>> body = compile(loop.body(), loop.within(outer));
    boolean inTeam = outer.stream().noneMatch(Loop::parallel);
    Strip strip = inTeam && loop.parallel() ? layout.strip(loop) : null;
    boolean once =
        inTeam
            && !loop.parallel()
            && loop.sites(outer).anyMatch(site -> site.sharedLoop().isPresent());
    boolean serial = inTeam && !loop.parallel() && !once;
    return tally -> {
      long from = first.getAsLong();
      long to =
          once
              ? Math.min(from + 1, end.getAsLong())
              : serial && thread > 0 ? from : end.getAsLong();
      if (strip != null) {
        long edge = strip.sign() * (thread * strip.block() - strip.shift());
        long lowest = strip.sign() > 0 ? edge : edge - strip.block() + 1;
        from = Math.max(from, lowest);
        to = Math.min(to, lowest + strip.block());
      }
      for (long i = from; i < to; i++) {
        values[outer.size()] = i;
        body.forEach(step -> step.accept(tally));
      }
    };
  }
}
