package org.sparsetune.layout.internal.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sparsetune.layout.Mesh;
import org.sparsetune.layout.internal.nest.Access;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Names;
import org.sparsetune.layout.internal.nest.Range;
import org.sparsetune.layout.internal.nest.Scan;
import org.sparsetune.layout.internal.nest.Site;
import org.sparsetune.layout.internal.place.ArrayPlace;

/**
 * The elements that one site touches while the outer loops around it stand still. It visits them as
 * runs of neighbours, and leaves out the loops that its subscripts do not use.
 */
final class Walk {
  /** The bounds of the running thread's share of the parallel loop. */
  static final String FIRST = "first$";

  static final String LAST = "last$";

  /** An array of values starts with these, and goes on with the loops' variables. */
  static final List<String> THREAD = List.of(Names.BANK, Names.HOME, FIRST, LAST);

  /** Thinning leaves this many values of one variable before it turns to another. */
  private static final int LEAST_WINDOW = 16;

  final ArrayPlace array;
  final boolean writes;

  private final int given;
  private final Scan scan;
  private final long[][] subscripts;
  private final long[] values;
  private final long[] index;

  /** The loops before the last, which walks a run. Each is thinned by a power of two. */
  private final long[] thinning;

  /** The dimension along which a run goes; or -1, if each element is a run of its own. */
  private final int runDimension;

  Walk(Site site, ArrayPlace array, int depth, Function<List<String>, Scan> scanner) {
    this.array = array;
    writes = site.writes();
    List<String> names = new ArrayList<>(givenNames(site, depth));
    given = names.size();
    List<String> moving =
        new ArrayList<>(
            site.domain().variables().stream().skip(depth).filter(site.access()::uses).toList());
    Optional<String> run =
        moving.reversed().stream()
            .filter(variable -> runDimension(site.access(), variable) >= 0)
            .max(Comparator.comparingLong(variable -> span(variable, site.domain().loops())));
    runDimension = run.map(variable -> runDimension(site.access(), variable)).orElse(-1);
    run.ifPresent(moving::remove);
    thinning = new long[moving.size()];
    run.ifPresent(moving::add);
    scan = scanner.apply(moving);
    names.addAll(moving);
    subscripts =
        site.access().subscripts().stream()
            .map(each -> Scan.row(each, names))
            .toArray(long[][]::new);
    values = new long[names.size()];
    index = new long[subscripts.length];
  }

  private static long span(String variable, List<Loop> loops) {
    return Affine.of(variable).highest(loops) - Affine.of(variable).lowest(loops);
  }

  static List<String> givenNames(Site site, int depth) {
    return Stream.concat(THREAD.stream(), site.domain().variables().stream().limit(depth)).toList();
  }

  /** Returns the one dimension that a variable moves, if its steps skip no cache line. */
  private int runDimension(Access access, String variable) {
    int[] moved =
        IntStream.range(0, access.subscripts().size())
            .filter(d -> access.subscripts().get(d).uses(variable))
            .toArray();
    long step = Math.abs(access.subscripts().get(moved[0]).coefficient(variable));
    boolean skipsBlocks = moved[0] == array.dimension && step > array.strip.block();
    return moved.length == 1
            && !skipsBlocks
            && step * array.stride(moved[0]) * array.elementBytes() <= Mesh.LINE_BYTES
        ? moved[0]
        : -1;
  }

  /** Adds the runs to a footprint. Of more than {@code mostRuns}, a central part stands for all. */
  void addTo(Footprint footprint, long[] outer, int mostRuns) {
    System.arraycopy(outer, 0, values, 0, given);
    if (scan.runs(values)) {
      visit(0, footprint.of(array, thin(mostRuns)));
    }
  }

  private long thin(int mostRuns) {
    double[] windows = new double[thinning.length];
    double runs = 1;
    for (int loop = 0; loop < thinning.length; loop++) {
      Range range = scan.range(loop, values);
      values[given + loop] = range.middle();
      windows[loop] = range.length();
      runs *= Math.max(1, range.length());
      thinning[loop] = 1;
    }
    long factor = 1;
    for (; runs > mostRuns; runs /= 2, factor *= 2) {
      int best = 0;
      for (int loop = 1; loop < thinning.length; loop++) {
        best = urgency(loop, windows) > urgency(best, windows) ? loop : best;
      }
      windows[best] /= 2;
      thinning[best] *= 2;
    }
    return factor;
  }

  /** The ends of the cut dimension are what is remote, so its loop is thinned last. */
  private double urgency(int loop, double[] windows) {
    boolean crossesBanks = array.isBanked() && subscripts[array.dimension][given + loop] != 0;
    return crossesBanks ? Math.min(windows[loop], LEAST_WINDOW) : windows[loop];
  }

  private void visit(int loop, Intervals into) {
    if (loop < thinning.length) {
      Range range = scan.range(loop, values);
      long count = (range.length() + thinning[loop] / 2) / thinning[loop];
      long first = range.low() + (range.length() - count) / 2;
      for (long value = first; value < first + count; value++) {
        values[given + loop] = value;
        visit(loop + 1, into);
      }
      return;
    }
    if (runDimension < 0) {
      locate();
      into.add(index, 0, 0);
      return;
    }
    Range range = scan.range(loop, values);
    if (range.length() > 0) {
      long step = subscripts[runDimension][given + loop];
      values[given + loop] = step > 0 ? range.low() : range.high();
      locate();
      into.add(index, runDimension, Math.abs(step) * (range.length() - 1));
    }
  }

  private void locate() {
    for (int d = 0; d < index.length; d++) {
      index[d] = Scan.evaluate(subscripts[d], values, values.length);
    }
  }
}
