package org.sparsetune.graph;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.sparsetune.Backend;
import org.sparsetune.Options;
import org.sparsetune.graph.internal.UpdateTable;
import org.sparsetune.internal.runtime.PrefetchProbe;
import org.sparsetune.internal.runtime.Workers;

/**
 * The RandomAccess benchmark of the HPC Challenge: 4 N updates at random places of a table of N
 * words. Threads do not lock, as its rules allow. It is immutable; each setter returns a changed
 * copy.
 *
 * @param log2 the table has 2<sup>log2</sup> words of 8 bytes
 * @param queues the stretches of the stream that each thread works on in turn
 * @param queueLength how far each queue prefetches ahead; -1 takes the machine's measured distance
 * @param options gives the thread count and the back end
 */
public record Gups(int log2, int queues, int queueLength, boolean hugePages, Options options) {
  /**
   * The most updates that the rules let a process have under way, here for all its threads
   * together.
   */
  public static final int LOOK_AHEAD = 1024;

  private static final int LARGEST_LOG2 = 40;

  /**
   * With a smaller share of the table for each, threads would lose too many of each other's
   * updates.
   */
  private static final int LOG2_WORDS_PER_THREAD = 18;

  /**
   * What a run did.
   *
   * @param errors the words that were wrong after all updates had been undone
   * @param checksum the sum of the table's words after the updates
   */
  public record Result(
      long words,
      long updates,
      double seconds,
      long errors,
      long checksum,
      int threads,
      int queueLength,
      boolean isNative) {
    public double gups() {
      return updates / seconds * 1e-9;
    }

    /** Returns whether at most 1% of the words were wrong, as the rules ask. */
    public boolean verified() {
      return errors <= allowedErrors();
    }

    /** Returns how many wrong words the rules allow, since threads update without locks. */
    public long allowedErrors() {
      return words / 100;
    }
  }

  public Gups {
    requireNonNull(options, "options");
    if (log2 < 2 || log2 > LARGEST_LOG2) {
      throw new IllegalArgumentException("log2 must be in 2.." + LARGEST_LOG2 + ", but is " + log2);
    }
    if (queues < 1 || queueLength < -1) {
      throw new IllegalArgumentException(
          "there must be at least one queue, of a length that is not negative");
    }
    long pending = (long) threadsFor(log2, options) * queues * Math.max(1, queueLength);
    if (pending > LOOK_AHEAD) {
      throw new IllegalArgumentException(
          "threads times queues times their length is "
              + pending
              + ", but the rules allow a look-ahead of "
              + LOOK_AHEAD);
    }
  }

  public static Gups of(int log2) {
    return of(log2, Options.defaults());
  }

  public static Gups of(int log2, Options options) {
    return new Gups(log2, 1, -1, true, options);
  }

  public Gups queues(int count, int length) {
    return new Gups(log2, count, length, hugePages, options);
  }

  public Gups hugePages(boolean wanted) {
    return new Gups(log2, queues, queueLength, wanted, options);
  }

  /** Returns how many threads a run uses. */
  public int threads() {
    return threadsFor(log2, options);
  }

  private static int threadsFor(int log2, Options options) {
    return Math.clamp(
        1L << log2 >> LOG2_WORDS_PER_THREAD,
        1,
        Math.min(LOOK_AHEAD, Workers.members(options.threads())));
  }

  /**
   * Fills the table, times the updates, and verifies them.
   *
   * @throws OutOfMemoryError if the machine cannot hold the table
   */
  public Result run() {
    try (UpdateTable table = new UpdateTable(log2, hugePages, threads())) {
      long updates = 4 * table.words();
      double seconds = time(table, 0, updates);
      long checksum = table.sum();
      return new Result(
          table.words(),
          updates,
          seconds,
          table.undoAndCountErrors(updates),
          checksum,
          threads(),
          length(),
          isNative());
    }
  }

  /**
   * Returns the GUPS of each of some queue settings, in their order, from a few million updates
   * each on one table. That is no run by the rules, and is not verified.
   *
   * @param settings runs that differ from this one only in their queues
   */
  public double[] sample(List<Gups> settings) {
    try (UpdateTable table = new UpdateTable(log2, hugePages, threads())) {
      long updates = Math.min(4 * table.words(), (long) threads() << 21);
      double[] rates = new double[settings.size()];
      for (int trial = 0; trial < 3 * rates.length; trial++) {
        int i = trial % rates.length;
        Gups setting = queues(settings.get(i).queues, settings.get(i).queueLength);
        rates[i] =
            Math.max(
                rates[i],
                updates * 1e-9 / setting.time(table, (trial + 1L) * 4 * table.words(), updates));
      }
      return rates;
    }
  }

  private boolean isNative() {
    return options.backend().resolve() == Backend.NATIVE;
  }

  private int length() {
    if (!isNative()) {
      return 0; // Java cannot prefetch
    }
    return queueLength >= 0
        ? queueLength
        : Math.min(
            PrefetchProbe.distanceFor(Long.BYTES * (1L << log2)), LOOK_AHEAD / threads() / queues);
  }

  private double time(UpdateTable table, long first, long updates) {
    int length = length();
    boolean inC = isNative();
    long start = System.nanoTime();
    table.update(first, updates, queues, length, inC);
    return (System.nanoTime() - start) * 1e-9;
  }
}
