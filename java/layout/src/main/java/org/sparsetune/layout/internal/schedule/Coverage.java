package org.sparsetune.layout.internal.schedule;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sparsetune.layout.internal.nest.Access;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Branch;
import org.sparsetune.layout.internal.nest.Break;
import org.sparsetune.layout.internal.nest.Domain;
import org.sparsetune.layout.internal.nest.Expr;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Node;
import org.sparsetune.layout.internal.nest.Scope;
import org.sparsetune.layout.internal.nest.Site;
import org.sparsetune.layout.internal.nest.Statement;
import org.sparsetune.layout.internal.nest.Variable;

/** Follows one variable through some code, to see whether each read comes after a write. */
final class Coverage {
  /** Forgetting an older write is safe. */
  private static final int MOST_BOXES = 64;

  /** The elements from one corner to another, in terms of the loops around. */
  private record Box(List<Affine> low, List<Affine> high) {
    boolean holds(Box other, Domain domain) {
      return IntStream.range(0, low.size())
          .allMatch(
              d ->
                  domain.implies(other.low.get(d).minus(low.get(d)))
                      && domain.implies(high.get(d).minus(other.high.get(d))));
    }
  }

  private final Variable variable;
  private final Domain around;
  private final List<Box> written;
  private boolean exposed;

  Coverage(Variable variable, List<Node> nodes, Domain around) {
    this.variable = variable;
    this.around = around;
    written = follow(nodes, around, List.of());
  }

  /** Returns whether the code may read a value from before it began. */
  boolean readsOldValue() {
    return exposed;
  }

  /** Returns whether the code is sure to write every element. */
  boolean writesAll() {
    Box whole =
        new Box(
            variable.shape().stream().map(_ -> Affine.of(0)).toList(),
            variable.shape().stream().map(extent -> Affine.of(extent - 1)).toList());
    return written.stream().anyMatch(box -> box.holds(whole, around));
  }

  /** Returns what is sure to be written after some nodes, the latest first. */
  private List<Box> follow(List<Node> nodes, Domain domain, List<Box> before) {
    List<Box> boxes = before;
    for (Node node : nodes) {
      switch (node) {
        case Statement(int line, Access target, Expr value) -> {
          read(Site.of(line, value, domain), boxes);
          if (target.array().equals(variable.name())) {
            boxes = joined(Stream.of(new Box(target.subscripts(), target.subscripts())), boxes);
          }
        }
        case Branch(int line, Expr condition, List<Node> then, List<Node> otherwise) -> {
          read(Site.of(line, condition, domain), boxes);
          List<Box> second = follow(otherwise, domain.within(condition, false), boxes);
          List<Box> first = follow(then, domain.within(condition, true), boxes);
          boxes = first.stream().filter(second::contains).toList();
        }
        case Loop loop -> {
          List<Box> each = follow(loop.body(), domain.in(loop), boxes);
          if (!loop.canStopEarly()) {
            boxes = joined(each.stream().flatMap(box -> swept(box, loop, domain).stream()), boxes);
          }
        }
        case Scope scope -> boxes = follow(scope.body(), domain, boxes);
        case Break _ -> {}
      }
    }
    return boxes;
  }

  private static List<Box> joined(Stream<Box> later, List<Box> earlier) {
    return Stream.concat(later, earlier.stream()).distinct().limit(MOST_BOXES).toList();
  }

  private void read(List<Site> reads, List<Box> boxes) {
    for (Site read : reads) {
      if (!exposed && read.array().equals(variable.name())) {
        Box element = new Box(read.access().subscripts(), read.access().subscripts());
        exposed = boxes.stream().noneMatch(box -> box.holds(element, read.domain()));
      }
    }
  }

  /** Returns the box that a loop writes if each iteration writes the given one. */
  private static Optional<Box> swept(Box box, Loop loop, Domain outer) {
    String index = loop.variable();
    int[] moving =
        IntStream.range(0, box.low.size())
            .filter(d -> box.low.get(d).uses(index) || box.high.get(d).uses(index))
            .toArray();
    if (moving.length == 0) {
      return outer.implies(loop.trips().plus(-1)) ? Optional.of(box) : Optional.empty();
    }
    Affine subscript = box.low.get(moving[0]);
    long step = subscript.coefficient(index);
    if (moving.length > 1 || Math.abs(step) != 1 || !subscript.equals(box.high.get(moving[0]))) {
      return Optional.empty();
    }
    Map<String, Affine> lowest = Map.of(index, step > 0 ? loop.first() : loop.last());
    Map<String, Affine> highest = Map.of(index, step > 0 ? loop.last() : loop.first());
    return Optional.of(
        new Box(
            box.low.stream().map(each -> each.with(lowest)).toList(),
            box.high.stream().map(each -> each.with(highest)).toList()));
  }
}
