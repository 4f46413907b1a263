package org.sparsetune.bench.scaling;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.sparsetune.internal.runtime.Caches;
import org.sparsetune.internal.runtime.Machine;
import org.sparsetune.internal.runtime.Workers;

/** The modelled time of a recording on the cores that it was cut for, and where that time goes. */
final class Replay {
  private static final double FORK_SECONDS =
      Machine.typical(Caches.current()).get(Machine.Quantity.FORK_SECONDS);

  /** All that one site, or the serial code before it, adds up to. */
  private record Part(double modelled, double work, int times) {
    Part plus(Part other) {
      return new Part(modelled + other.modelled, work + other.work, times + other.times);
    }
  }

  private final Recording recording;
  private final Map<String, Part> parts = new HashMap<>();

  /**
   * Replays a recording.
   *
   * @param ceiling for a site, the speed-up at which its tasks use up the memory's bandwidth
   */
  Replay(Recording recording, ToDoubleFunction<String> ceiling) {
    this.recording = recording;
    List<Fork> forks = recording.main.forks();
    for (int i = 0; i <= forks.size(); i++) {
      double serial = recording.seconds(recording.main.spans().get(i));
      String after = i == 0 ? "the start" : forks.get(i - 1).site();
      String before = i == forks.size() ? "the end" : forks.get(i).site();
      parts.merge(
          "serial, from " + after + " to " + before, new Part(serial, serial, 1), Part::plus);
    }
    for (Fork fork : forks) {
      double forkSeconds = FORK_SECONDS * Workers.forkCost(fork.threads());
      double ideal = new Schedule(fork, recording::seconds, forkSeconds).run();
      double work = work(fork);
      double seconds = forkSeconds + Math.max(ideal, work / ceiling.applyAsDouble(fork.site()));
      parts.merge(
          (fork.isTree() ? "tree, " : "phase, ") + fork.site(),
          new Part(seconds, work, 1),
          Part::plus);
    }
  }

  private double work(Fork fork) {
    double seconds = 0;
    for (Fork.Strand task : fork.tasks()) {
      seconds += task.spans().stream().mapToDouble(recording::seconds).sum();
      seconds += task.forks().stream().mapToDouble(this::work).sum();
    }
    return seconds;
  }

  double seconds() {
    return parts.values().stream().mapToDouble(Part::modelled).sum();
  }

  /** Returns a line for each of the parts that take longest. */
  List<String> longest(int count) {
    double all = seconds();
    return parts.entrySet().stream()
        .sorted((a, b) -> Double.compare(b.getValue().modelled(), a.getValue().modelled()))
        .limit(count)
        .map(
            entry ->
                String.format(
                    Locale.ROOT,
                    "%5.1f%% %8.2f ms, speed-up %4.1f, %5d times: %s",
                    100 * entry.getValue().modelled() / all,
                    1e3 * entry.getValue().modelled(),
                    entry.getValue().work() / entry.getValue().modelled(),
                    entry.getValue().times(),
                    entry.getKey()))
        .toList();
  }
}
