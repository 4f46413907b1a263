package org.sparsetune.layout.internal.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.sparsetune.layout.Mesh;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Domain;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Range;
import org.sparsetune.layout.internal.nest.Scan;
import org.sparsetune.layout.internal.nest.Site;
import org.sparsetune.layout.internal.place.Placement;
import org.sparsetune.layout.internal.place.Strip;

/**
 * What threads do between two barriers: a parallel nest, or code that thread 0 runs. Each
 * sequential loop around parallel ones stands at its middle iteration.
 */
final class Phase {
  /** How often the loops around it run it. */
  final double repeats;

  final Region region;
  final List<Site> sites;

  /** How many places in the program have this same code. */
  final int instances;

  private final Placement placement;
  private final long[] values;
  private final Optional<Loop> shared;
  private final Range sharedRange;

  /** For each site, its iterations; and how many statements have such a site. */
  private final List<Scan> iterations = new ArrayList<>();

  private final List<Integer> multiplicities;

  private Phase(List<Loop> outer, List<Site> all, int instances, Walks walks) {
    this.instances = instances;
    placement = walks.placement;
    Map<Site, Integer> distinct = Site.distinct(all);
    sites = List.copyOf(distinct.keySet());
    multiplicities = List.copyOf(distinct.values());
    region = new Region(sites, walks, outer.size());
    values =
        new long
            [Walk.THREAD.size()
                + sites.stream()
                    .mapToInt(site -> site.domain().loops().size())
                    .max()
                    .orElseThrow()];
    List<String> names = Walk.givenNames(sites.getFirst(), outer.size());
    double runs = 1;
    for (int depth = 0; depth < outer.size(); depth++) {
      Range range = Region.range(outer.get(depth), names, values);
      values[Walk.THREAD.size() + depth] = range.middle();
      runs *= range.length();
    }
    repeats = runs;
    shared = sites.getFirst().domain().sharedLoop();
    sharedRange = shared.map(loop -> Region.range(loop, names, values)).orElse(new Range(0, 0));

    for (Site site : sites) {
      List<String> inner = site.domain().variables().stream().skip(outer.size()).toList();
      iterations.add(walks.scan(site, outer.size(), inner));
    }
  }

  static List<Phase> of(Placement placement) {
    List<Site> sites =
        Site.of(placement.body, Domain.TOP).stream()
            .filter(site -> placement.holds(site.array()))
            .toList();
    Set<Loop> aroundNests = new HashSet<>();
    for (Site site : sites) {
      if (site.domain().sharedLoop().isPresent()) {
        site.domain().loops().stream()
            .takeWhile(loop -> !loop.isParallel() && loop.role() != Loop.Role.BARRIER_FREE)
            .forEach(aroundNests::add);
      }
    }
    record Key(List<Loop> outer, Optional<Loop> shared) {}
    Map<Key, List<Site>> phases = new LinkedHashMap<>();
    for (Site site : sites) {
      List<Loop> outer = site.domain().loops().stream().takeWhile(aroundNests::contains).toList();
      phases
          .computeIfAbsent(new Key(outer, site.domain().sharedLoop()), _ -> new ArrayList<>())
          .add(site);
    }
    Map<List<Object>, List<Key>> alike = new LinkedHashMap<>();
    phases.forEach(
        (key, members) ->
            alike
                .computeIfAbsent(
                    List.of(
                        key.outer,
                        key.shared.flatMap(placement::strip),
                        anonymous(members, key.shared)),
                    _ -> new ArrayList<>())
                .add(key));
    Walks walks = new Walks(placement);
    return alike.values().stream()
        .map(
            keys ->
                new Phase(
                    keys.getFirst().outer,
                    requireNonNull(phases.get(keys.getFirst())),
                    keys.size(),
                    walks))
        .toList();
  }

  /** Returns what some sites do, without their lines and the parallel loop's unique name. */
  private static List<?> anonymous(List<Site> sites, Optional<Loop> shared) {
    Map<String, Affine> renaming =
        shared.map(loop -> Map.of(loop.variable(), Affine.of("shared$"))).orElse(Map.of());
    return sites.stream()
        .map(
            site ->
                List.of(
                    site.access().with(renaming),
                    site.writes(),
                    site.domain().constraints().stream().map(each -> each.with(renaming)).toList()))
        .toList();
  }

  boolean isRunBy(int thread) {
    return shared.isPresent() || thread == 0;
  }

  /** Returns the values of the given variables, as a thread sees them. */
  long[] values(int thread) {
    return values(thread, share(thread));
  }

  long[] values(int thread, Range share) {
    long[] own = values.clone();
    System.arraycopy(
        new long[] {thread, thread, share.low(), share.high()}, 0, own, 0, Walk.THREAD.size());
    return own;
  }

  /** Returns a thread's iterations of the parallel loop. */
  Range share(int thread) {
    return shared
        .flatMap(placement::strip)
        .orElseGet(() -> Strip.even(sharedRange, placement.banks.count()))
        .indices(thread)
        .intersection(sharedRange);
  }

  /** Returns how many accesses a thread makes at each site, given its {@link #values}. */
  double[] accesses(long[] own) {
    Map<Scan, Double> counts = new HashMap<>();
    return IntStream.range(0, sites.size())
        .mapToDouble(
            k ->
                multiplicities.get(k)
                    * counts.computeIfAbsent(iterations.get(k), scan -> scan.count(own)))
        .toArray();
  }

  void addMisses(int thread, Mesh mesh, int mostRuns, double weight, Load misses) {
    region.countMisses(
        values(thread),
        weight,
        0,
        new Region.Counting(mesh, mostRuns, new SplittableRandom(thread), misses));
  }
}
