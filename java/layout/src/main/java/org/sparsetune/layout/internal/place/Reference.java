package org.sparsetune.layout.internal.place;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.sparsetune.layout.internal.nest.Access;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Domain;
import org.sparsetune.layout.internal.nest.Kernel;
import org.sparsetune.layout.internal.nest.Range;
import org.sparsetune.layout.internal.nest.Site;

/**
 * All uses of one access within one parallel loop.
 *
 * @param weight about how many times they run
 * @param strides for each dimension, how its subscript follows the loop, if it does
 */
record Reference(
    ParallelLoop loop, List<Site> sites, double weight, List<Optional<Stride>> strides) {
  /** A subscript of {@code factor * i + rest}, where the rest has a narrow range. */
  record Stride(long factor, Range rest) {}

  /** Returns those of a program, the heaviest first. */
  static List<Reference> of(Kernel kernel, Map<String, ParallelLoop> loops) {
    Map<List<Object>, List<Site>> uses = new LinkedHashMap<>();
    for (Site site : kernel.sites()) {
      site.domain()
          .sharedLoop()
          .ifPresent(
              loop ->
                  uses.computeIfAbsent(
                          List.of(loop.variable(), site.access()), _ -> new ArrayList<>())
                      .add(site));
    }
    Map<Domain, Double> sizes = new HashMap<>();
    List<Reference> references = new ArrayList<>();
    for (List<Site> sites : uses.values()) {
      ParallelLoop loop =
          requireNonNull(
              loops.get(sites.getFirst().domain().sharedLoop().orElseThrow().variable()));
      references.add(
          new Reference(
              loop,
              List.copyOf(Site.distinct(sites).keySet()),
              sites.stream()
                  .mapToDouble(site -> sizes.computeIfAbsent(site.domain(), Domain::size))
                  .sum(),
              sites.getFirst().access().subscripts().stream()
                  .map(each -> stride(each, loop, sites))
                  .toList()));
    }
    references.sort(Comparator.comparingDouble(Reference::weight).reversed());
    return references;
  }

  private static Optional<Stride> stride(Affine subscript, ParallelLoop loop, List<Site> sites) {
    long factor = subscript.coefficient(loop.name());
    if (factor == 0) {
      return Optional.empty();
    }
    Affine rest = subscript.without(loop.name());
    return sites.stream()
        .map(Site::domain)
        .distinct()
        .map(domain -> domain.range(rest))
        .filter(range -> range.length() > 0)
        .reduce(Range::union)
        .filter(range -> loop.isNarrow(range, factor))
        .map(range -> new Stride(factor, range));
  }

  static double totalWeight(Collection<Reference> references) {
    return references.stream().mapToDouble(Reference::weight).sum();
  }

  Access access() {
    return sites.getFirst().access();
  }

  String array() {
    return access().array();
  }

  /**
   * Returns whether no subscript has the parallel loop's variable, so that all threads use it
   * alike.
   */
  boolean isBroadcast() {
    return !access().uses(loop.name());
  }

  @Override
  public String toString() {
    return sites.getFirst().toString();
  }
}
