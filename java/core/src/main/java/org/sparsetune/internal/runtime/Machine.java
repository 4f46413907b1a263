package org.sparsetune.internal.runtime;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * What the cost model knows of a machine, in bytes and seconds. docs/selection.md gives the text
 * format.
 */
public record Machine(Map<Machine.Quantity, Double> values) {
  private static final String FORMAT = "sparsetune-profile";

  /** The public {@code MachineProfile} explains each. */
  public enum Quantity {
    L1_BYTES,
    L2_BYTES,
    CACHE_BYTES,
    ONE_THREAD_BYTES_PER_SECOND,
    BYTES_PER_SECOND,
    CACHE_LATENCY_SECONDS,
    LATENCY_SECONDS,
    GATHER_SECONDS,
    SCATTER_SECONDS,
    FORK_SECONDS;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * Returns a typical server with these caches, so that it is the same on every run. Other
   * programs, or other guests of a host, take part of the last-level cache.
   */
  public static Machine typical(Caches caches) {
    return typical(caches, 1);
  }

  /** Returns the same with the last-level caches that some threads have together. */
  public static Machine typical(Caches caches, int threads) {
    Map<Quantity, Double> values = new EnumMap<>(Quantity.class);
    values.put(Quantity.L1_BYTES, (double) caches.l1Bytes());
    values.put(Quantity.L2_BYTES, (double) caches.l2Bytes());
    values.put(Quantity.CACHE_BYTES, caches.usableBytes(threads) / 2.0);
    values.put(Quantity.ONE_THREAD_BYTES_PER_SECOND, 17e9);
    values.put(Quantity.BYTES_PER_SECOND, 100e9);
    values.put(Quantity.CACHE_LATENCY_SECONDS, 22e-9);
    values.put(Quantity.LATENCY_SECONDS, 120e-9);
    values.put(Quantity.GATHER_SECONDS, 0.32e-9);
    values.put(Quantity.SCATTER_SECONDS, 0.8e-9);
    values.put(Quantity.FORK_SECONDS, 0.5e-6);
    return new Machine(values);
  }

  /** Returns this machine with cores that take some times as long to gather and to scatter. */
  public Machine slowedBy(double factor) {
    Map<Quantity, Double> slowed = new EnumMap<>(values);
    slowed.put(Quantity.GATHER_SECONDS, factor * get(Quantity.GATHER_SECONDS));
    slowed.put(Quantity.SCATTER_SECONDS, factor * get(Quantity.SCATTER_SECONDS));
    return new Machine(slowed);
  }

  public double get(Quantity quantity) {
    return requireNonNull(values.get(quantity));
  }

  /** Reads the text that {@link #toString} writes. */
  public static Machine parse(String text) {
    Map<Quantity, Double> values = new EnumMap<>(Quantity.class);
    AtomicBoolean started = new AtomicBoolean();
    TextLines.read(
        text,
        "profile",
        words -> {
          if (!started.getAndSet(true)) {
            TextLines.version(words, FORMAT, 1);
            return;
          }
          TextLines.require(
              words.countTokens() == 2, "expected a name and a number, with a decimal point");
          Quantity quantity = TextLines.named(List.of(Quantity.values()), words.nextToken());
          double value = TextLines.number(words.nextToken());
          TextLines.require(value > 0, quantity.label() + " must be above 0");
          TextLines.require(
              values.put(quantity, value) == null, quantity.label() + " is given twice");
        });
    for (Quantity quantity : Quantity.values()) {
      TextLines.require(values.containsKey(quantity), "the profile lacks " + quantity.label());
    }
    return new Machine(values);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(FORMAT + " 1\n");
    values.forEach((quantity, value) -> text.append(quantity.label() + ": " + value + "\n"));
    return text.toString();
  }
}
