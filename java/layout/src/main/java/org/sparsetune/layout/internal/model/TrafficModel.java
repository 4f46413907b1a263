package org.sparsetune.layout.internal.model;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.sparsetune.layout.Mesh;
import org.sparsetune.layout.Traffic;
import org.sparsetune.layout.internal.nest.Range;
import org.sparsetune.layout.internal.place.Placement;

/** Counts a program's traffic from its loops' bounds, without following its accesses one by one. */
public final class TrafficModel {
  /** For each site, over all threads. Up to this many runs of elements, footprints are exact. */
  private static final int MOST_RUNS = 1 << 19;

  /** Estimates do with fewer, for each site and thread. */
  private static final int SAMPLED_RUNS = 1 << 10;

  private static final int EDGE_ITERATIONS = 2;

  private TrafficModel() {}

  public static Traffic count(Placement placement, Mesh mesh) {
    List<Phase> phases = Phase.of(placement);
    int threads = mesh.banks().count();
    double[][] misses = new double[threads][];
    double accesses = 0;
    double remoteAccesses = 0;
    double remoteLines = 0;
    for (int thread = 0; thread < threads; thread++) {
      Footprint read = new Footprint(true);
      for (Phase phase : phases) {
        if (phase.isRunBy(thread)) {
          read.add(
              phase.region.walks.stream().filter(walk -> !walk.writes).toList(),
              phase.values(thread),
              MOST_RUNS / threads);
          accesses += phase.instances * DoubleStream.of(phase.accesses(phase.values(thread))).sum();
          remoteAccesses += phase.instances * remoteAccesses(phase, thread, threads);
        }
      }
      Load distinct = read.addTo(new Load(threads), 1);
      remoteLines += distinct.remote(thread);
      // A sample can miss a block's halo, but every line that is read misses at least once.
      double[] estimate = misses(phases, thread, mesh).byBank();
      Arrays.setAll(estimate, bank -> Math.max(estimate[bank], distinct.byBank()[bank]));
      misses[thread] = estimate;
    }
    return new Routes(mesh)
        .traffic(Math.round(accesses), Math.round(remoteAccesses), Math.round(remoteLines), misses);
  }

  /** Takes a site's accesses to be spread evenly over its elements, in each part of a block. */
  private static double remoteAccesses(Phase phase, int thread, int threads) {
    double remote = 0;
    for (Range part : phase.share(thread).withEndsApart(EDGE_ITERATIONS)) {
      long[] values = phase.values(thread, part);
      double[] counts = phase.accesses(values);
      for (int site = 0; site < counts.length; site++) {
        Load elements =
            new Footprint(false)
                .add(List.of(phase.region.walks.get(site)), values, TimeModel.SAMPLED_RUNS)
                .addTo(new Load(threads), 1);
        remote += counts[site] * elements.remote(thread) / Math.max(1, elements.total());
      }
    }
    return remote;
  }

  /** Returns all lines that a thread touches. */
  static Load lines(List<Phase> phases, int thread, Mesh mesh, int mostRuns) {
    Footprint all = new Footprint(true);
    phases.stream()
        .filter(phase -> phase.isRunBy(thread))
        .forEach(phase -> all.add(phase.region.walks, phase.values(thread), mostRuns));
    return all.addTo(new Load(mesh.banks().count()), 1);
  }

  private static Load misses(List<Phase> phases, int thread, Mesh mesh) {
    Load all = lines(phases, thread, mesh, SAMPLED_RUNS);
    if (all.total() * Mesh.LINE_BYTES <= mesh.cacheBytes()) {
      return all;
    }
    Load misses = new Load(mesh.banks().count());
    phases.stream()
        .filter(phase -> phase.isRunBy(thread))
        .forEach(phase -> phase.addMisses(thread, mesh, SAMPLED_RUNS, phase.instances, misses));
    return misses;
  }
}
