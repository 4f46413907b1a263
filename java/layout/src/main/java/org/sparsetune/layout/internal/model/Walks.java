package org.sparsetune.layout.internal.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Domain;
import org.sparsetune.layout.internal.nest.Scan;
import org.sparsetune.layout.internal.nest.Site;
import org.sparsetune.layout.internal.place.Placement;

/** Makes the walks of one placement. Sites in the same loops share the work of scanning them. */
final class Walks {
  private record Shape(List<Affine> constraints, List<String> given, List<String> loops) {}

  final Placement placement;
  private final Map<Shape, Scan> scans = new HashMap<>();

  Walks(Placement placement) {
    this.placement = placement;
  }

  Walk of(Site site, int depth) {
    return new Walk(site, placement.array(site.array()), depth, loops -> scan(site, depth, loops));
  }

  /** Scans some of the loops within the outermost {@code depth}, in the running thread's share. */
  Scan scan(Site site, int depth, List<String> loops) {
    return scans.computeIfAbsent(
        new Shape(site.domain().constraints(), Walk.givenNames(site, depth), List.copyOf(loops)),
        shape -> new Scan(inShare(site.domain()).constraints(), shape.given, shape.loops));
  }

  private static Domain inShare(Domain domain) {
    return domain
        .sharedLoop()
        .map(loop -> Affine.of(loop.variable()))
        .map(
            shared ->
                domain.where(
                    shared.minus(Affine.of(Walk.FIRST)), Affine.of(Walk.LAST).minus(shared)))
        .orElse(domain);
  }
}
