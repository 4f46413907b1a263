package org.sparsetune.layout.internal.schedule;

import java.util.List;
import java.util.stream.Stream;
import org.sparsetune.layout.LoopException;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Domain;
import org.sparsetune.layout.internal.nest.Kernel;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Site;
import org.sparsetune.layout.internal.nest.Variable;

/** Checks that a program's numbers are in range, and its subscripts within their arrays. */
final class Legality {
  private static final int MOST_REFERENCES = 2000;
  private static final long FURTHEST = 1L << 40;

  private Legality() {}

  static void check(Kernel kernel) {
    List<Site> sites = List.copyOf(Site.distinct(Site.of(kernel.body(), Domain.TOP)).keySet());
    if (sites.size() > MOST_REFERENCES) {
      throw new LoopException(
          sites.get(MOST_REFERENCES).line(),
          "the program has more than " + MOST_REFERENCES + " distinct references");
    }
    sites.stream().map(site -> site.domain().loops()).distinct().forEach(Legality::checkLoops);
    sites.forEach(site -> checkBounds(site, kernel.variable(site.array())));
  }

  private static void checkLoops(List<Loop> loops) {
    for (Loop loop : loops) {
      if (Stream.of(loop.first(), loop.end())
          .anyMatch(bound -> bound.highest(loops) > FURTHEST || bound.lowest(loops) < -FURTHEST)) {
        throw new LoopException(loop.line(), "the loop's bounds pass " + FURTHEST);
      }
    }
  }

  private static void checkBounds(Site site, Variable array) {
    Affine flat = Affine.of(0);
    boolean inside = true;
    for (int d = 0; d < array.shape().size(); d++) {
      Affine subscript = site.access().subscripts().get(d);
      flat = subscript.plus(array.shape().get(d), flat);
      inside &=
          site.domain().implies(subscript)
              && site.domain().implies(Affine.of(array.shape().get(d) - 1).minus(subscript));
    }
    if (!inside || !site.domain().implies(Affine.of(array.elements() - 1).minus(flat))) {
      throw new LoopException(
          site.line(), site.access() + " can lie outside the array's extents " + array.extents());
    }
  }
}
