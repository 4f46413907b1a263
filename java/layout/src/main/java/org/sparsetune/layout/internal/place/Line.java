package org.sparsetune.layout.internal.place;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.sparsetune.layout.internal.nest.Kernel;
import org.sparsetune.layout.internal.nest.Polyhedra;
import org.sparsetune.layout.internal.nest.Range;

/** Loops and arrays that lie on one line of virtual processors. */
final class Line {
  /** A block must be a multiple of every slope's numerator. */
  private static final long STEEPEST = 64;

  private static final long FLATTEST = 1L << 24;

  /** A larger linear program takes seconds, and only moves the offsets a little. */
  private static final int MOST_LINKS_TO_REFINE = 100;

  final Map<ParallelLoop, LineMap> loops = new LinkedHashMap<>();
  final Map<String, LineMap> arrays = new TreeMap<>();
  final List<Link> links = new ArrayList<>();

  /** False if some distance is small only at the present values of the parameters. */
  boolean bounded = true;

  /**
   * Grows the line from a loop, by the heaviest link that touches it, and takes those links out.
   */
  Line(ParallelLoop anchor, List<Link> heaviestFirst, Map<String, Long> parameters) {
    loops.put(anchor, new LineMap(new Fraction(1, 1), 0, Map.of()));
    for (int k = 0; k < heaviestFirst.size(); k++) {
      Link link = heaviestFirst.get(k);
      if (loops.containsKey(link.loop()) || arrays.containsKey(link.array())) {
        heaviestFirst.remove(k);
        add(link);
        k = -1;
      }
    }
    refine(anchor, parameters);
  }

  private void add(Link link) {
    LineMap loop = loops.get(link.loop());
    LineMap array = arrays.get(link.array());
    if (Math.abs(link.factor()) > FLATTEST) {
      return;
    }
    if (array == null) {
      Fraction slope = requireNonNull(loop).slope().times(1, link.factor());
      array = new LineMap(slope, loop.offset() - slope.value() * link.middle(), Map.of());
    } else if (loop == null) {
      loop =
          new LineMap(
              array.slope().times(link.factor(), 1),
              array.offset() + array.slope().value() * link.middle(),
              Map.of());
    }
    if (array.slope().times(link.factor(), 1).equals(loop.slope())
        && Math.abs(loop.slope().numerator()) <= STEEPEST
        && array.slope().denominator() <= FLATTEST
        && link.distance(loop, array) <= link.loop().reach() * Math.abs(loop.slope().value())) {
      loops.put(link.loop(), loop);
      arrays.put(link.array(), array);
      links.add(link);
    }
  }

  private void refine(ParallelLoop anchor, Map<String, Long> parameters) {
    boolean isBest =
        links.stream()
                .allMatch(
                    link ->
                        Math.abs(
                                arrayMap(link).offset()
                                    + arrayMap(link).slope().value() * link.middle()
                                    - loopMap(link).offset())
                            < 1e-9)
            && (parameters.isEmpty() || links.stream().noneMatch(Farkas::dependsOnParameters));
    if (isBest || links.size() > MOST_LINKS_TO_REFINE) {
      return;
    }
    Farkas program = new Farkas(this, anchor, parameters);
    bounded = program.solve();
    if (bounded) {
      loops.replaceAll(program::map);
      arrays.replaceAll(program::map);
    }
  }

  LineMap loopMap(Link link) {
    return requireNonNull(loops.get(link.loop()));
  }

  LineMap arrayMap(Link link) {
    return requireNonNull(arrays.get(link.array()));
  }

  int dimension(String array) {
    return links.stream()
        .filter(link -> link.array().equals(array))
        .findFirst()
        .orElseThrow()
        .dimension();
  }

  /** Returns q, the furthest that an access lies from its iteration. */
  double distance() {
    return Fraction.near(
            links.stream()
                .mapToDouble(link -> link.distance(loopMap(link), arrayMap(link)))
                .max()
                .orElse(0))
        .value();
  }

  /**
   * Cuts the line into equal blocks that are a whole number of indices for every member, and
   * returns each one's strip, by its loop or its array's name.
   */
  Map<Object, Strip> cut(Kernel kernel, int banks) {
    Map<Object, LineMap> maps = new HashMap<>(loops);
    maps.putAll(arrays);
    DoubleSummaryStatistics ends = new DoubleSummaryStatistics();
    long grain = 1;
    for (Map.Entry<Object, LineMap> member : maps.entrySet()) {
      Range range =
          member.getKey() instanceof String array
              ? new Range(0, kernel.variable(array).shape().get(dimension(array)) - 1)
              : ((ParallelLoop) member.getKey()).range();
      ends.accept(member.getValue().at(range.low()));
      ends.accept(member.getValue().at(range.high()));
      long slope = Math.abs(member.getValue().slope().numerator());
      grain *= slope / Polyhedra.gcd(grain, slope);
    }
    // The small amounts keep rounding from moving an index over a block's edge.
    long block =
        Math.ceilDiv((long) (ends.getMax() - ends.getMin() + 1e-3) + 1, banks * grain) * grain;
    Map<Object, Strip> strips = new HashMap<>();
    maps.forEach(
        (member, map) -> {
          Fraction slope = map.slope();
          long shift =
              (long) Math.floor((map.offset() - ends.getMin()) / Math.abs(slope.value()) + 1e-4);
          strips.put(
              member,
              new Strip(
                  Long.signum(slope.numerator()),
                  shift,
                  block / Math.abs(slope.numerator()) * slope.denominator()));
        });
    return strips;
  }
}
