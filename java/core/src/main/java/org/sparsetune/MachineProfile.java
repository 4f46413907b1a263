package org.sparsetune;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.sparsetune.internal.runtime.Machine;
import org.sparsetune.internal.runtime.Machine.Quantity;
import org.sparsetune.internal.tune.MachineProbe;

/**
 * What probes have measured of a machine. With one in its {@link Options}, tuning chooses for that
 * machine and not for a typical one. Save it as text, so that every run makes the same choices.
 */
public final class MachineProfile {
  final Machine machine;

  private MachineProfile(Machine machine) {
    this.machine = machine;
  }

  /**
   * Measures this machine, which should be otherwise idle. It takes about a second.
   *
   * @throws UnsupportedOperationException without the native back end
   */
  public static MachineProfile measure() {
    return new MachineProfile(MachineProbe.measure());
  }

  /**
   * Reads the text of a profile.
   *
   * @throws IllegalArgumentException with the line and the cause, if it is malformed
   */
  public static MachineProfile parse(String text) {
    return new MachineProfile(Machine.parse(text));
  }

  /** Reads a profile from a UTF-8 file, as {@link #parse} does. */
  public static MachineProfile read(Path file) throws IOException {
    return parse(new String(Files.readAllBytes(file), UTF_8));
  }

  /** Returns how much of the last-level cache a core really gets. */
  public long cacheBytes() {
    return (long) machine.get(Quantity.CACHE_BYTES);
  }

  /** Returns the rate at which one thread reads main memory. */
  public double oneThreadBytesPerSecond() {
    return machine.get(Quantity.ONE_THREAD_BYTES_PER_SECOND);
  }

  /** Returns the rate at which all threads together read main memory. */
  public double bytesPerSecond() {
    return machine.get(Quantity.BYTES_PER_SECOND);
  }

  /** Returns the time of one load from the last-level cache. */
  public double cacheLatencySeconds() {
    return machine.get(Quantity.CACHE_LATENCY_SECONDS);
  }

  /** Returns the time of one load from main memory. */
  public double latencySeconds() {
    return machine.get(Quantity.LATENCY_SECONDS);
  }

  /** Returns a core's time for an entry whose x it gathers from L1. */
  public double gatherSeconds() {
    return machine.get(Quantity.GATHER_SECONDS);
  }

  /** Returns a core's time for a symmetric pair, which also adds to y at its column. */
  public double scatterSeconds() {
    return machine.get(Quantity.SCATTER_SECONDS);
  }

  /**
   * Returns the time to hand a job to a second thread and to hear back from it. Each doubling of
   * the threads adds as much again.
   */
  public double forkSeconds() {
    return machine.get(Quantity.FORK_SECONDS);
  }

  /** Returns text that {@link #parse} reads back. */
  @Override
  public String toString() {
    return machine.toString();
  }
}
