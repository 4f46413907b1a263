package org.sparsetune.layout.internal.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.sparsetune.layout.Mesh;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Range;
import org.sparsetune.layout.internal.nest.Scan;
import org.sparsetune.layout.internal.nest.Site;

/**
 * Some code within loops that stand still. It estimates cache misses from working sets: if one
 * iteration of a loop fits the cache, the loop fetches each of its lines once. Otherwise nothing
 * lasts from one iteration to the next, and a few iterations stand for the rest.
 */
final class Region {
  private static final int SAMPLES = 3;

  /** Further in than this, one iteration stands for a loop. */
  private static final int SAMPLED_LOOPS = 2;

  /** What stays the same while one thread's misses are counted. */
  record Counting(Mesh mesh, int mostRuns, SplittableRandom random, Load misses) {}

  final List<Walk> walks;

  private final List<Site> sites;
  private final Walks factory;
  private final int depth;
  private @Nullable List<Walk> ownWalks;
  private final Map<Loop, Region> wholeLoops = new LinkedHashMap<>();
  private final Map<Loop, Region> iterations = new HashMap<>();

  /** The sites are distinct, and share their outermost {@code depth} loops. */
  Region(List<Site> sites, Walks factory, int depth) {
    this.sites = sites;
    this.factory = factory;
    this.depth = depth;
    walks = sites.stream().map(site -> factory.of(site, depth)).toList();
  }

  /** Returns the walks outside any further loop. Most regions are never taken apart. */
  private List<Walk> takeApart() {
    if (ownWalks == null) {
      ownWalks = new ArrayList<>();
      Map<Loop, List<Integer>> byLoop = new LinkedHashMap<>();
      for (int k = 0; k < sites.size(); k++) {
        List<Loop> loops = sites.get(k).domain().loops();
        if (loops.size() == depth) {
          ownWalks.add(walks.get(k));
        } else {
          byLoop.computeIfAbsent(loops.get(depth), _ -> new ArrayList<>()).add(k);
        }
      }
      byLoop.forEach(
          (loop, members) -> {
            List<Site> within = members.stream().map(sites::get).toList();
            wholeLoops.put(
                loop, members.size() == sites.size() ? this : new Region(within, factory, depth));
            iterations.put(loop, new Region(within, factory, depth + 1));
          });
    }
    return ownWalks;
  }

  private Footprint footprint(long[] values, Counting counting) {
    return new Footprint(true).add(walks, values, counting.mostRuns);
  }

  private boolean fits(long[] values, Counting counting) {
    int capacity = counting.mesh.cacheBytes() / Mesh.LINE_BYTES;
    return footprint(values, counting).addTo(new Load(counting.mesh.banks().count()), 1).total()
        <= capacity;
  }

  void countMisses(long[] values, double weight, int sampled, Counting counting) {
    new Footprint(true).add(takeApart(), values, counting.mostRuns).addTo(counting.misses, weight);
    wholeLoops.forEach((loop, whole) -> countLoop(loop, whole, values, weight, sampled, counting));
  }

  private void countLoop(
      Loop loop, Region whole, long[] values, double weight, int sampled, Counting counting) {
    Range range = range(loop, Walk.givenNames(whole.sites.getFirst(), depth), values);
    if (loop.isParallel()) {
      range =
          range.intersection(
              new Range(
                  values[Walk.THREAD.indexOf(Walk.FIRST)], values[Walk.THREAD.indexOf(Walk.LAST)]));
    }
    if (range.length() == 0) {
      return;
    }
    Region iteration = requireNonNull(iterations.get(loop));
    int slot = Walk.THREAD.size() + depth;
    values[slot] = range.middle();
    if (iteration.fits(values, counting)) {
      whole.footprint(values, counting).addTo(counting.misses, weight);
      return;
    }
    // The iterations at a block's ends are the ones that reach into other banks.
    List<Range> strata = new ArrayList<>(range.withEndsApart(loop.isParallel() ? 1 : 0));
    Range inner = strata.removeLast();
    int parts = sampled < SAMPLED_LOOPS ? SAMPLES : 1;
    for (int part = 0; part < parts; part++) {
      strata.add(inner.part(part, parts));
    }
    for (Range stratum : strata) {
      if (stratum.length() > 0) {
        // Without the jitter, a column walk would put all threads' samples on one bank.
        long jitter =
            counting.random.nextLong(Math.max(1, stratum.length() / 4)) - stratum.length() / 8;
        values[slot] = stratum.middle() + jitter;
        iteration.countMisses(values, weight * stratum.length(), sampled + 1, counting);
      }
    }
  }

  static Range range(Loop loop, List<String> names, long[] values) {
    return new Range(
        Scan.evaluate(Scan.row(loop.first(), names), values, names.size()),
        Scan.evaluate(Scan.row(loop.last(), names), values, names.size()));
  }
}
