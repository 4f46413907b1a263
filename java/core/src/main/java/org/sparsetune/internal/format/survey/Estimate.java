package org.sparsetune.internal.format.survey;

import java.util.ArrayList;
import java.util.List;
import org.sparsetune.internal.runtime.Machine;
import org.sparsetune.internal.runtime.Machine.Quantity;
import org.sparsetune.internal.runtime.Workers;

/**
 * The work of a multiply, or of an encoding, as named terms. A format counts what it does, the
 * machine's profile turns each count into seconds, and training finds a weight for each name.
 * Formats that do the same thing use the same name, and so share what is learnt.
 */
public final class Estimate {
  /** A core computes while its streams arrive, but does neither while it waits. */
  public enum Kind {
    COMPUTE,
    STREAM,
    WAIT
  }

  /** Seconds, before they are weighted. */
  public record Term(String name, Kind kind, double seconds) {}

  /** How many misses a core has under way at once, roughly. */
  private static final double CONCURRENT_MISSES = 12;

  /**
   * The weights are trained on real matrices. With this price for a complex pair, the choice of one
   * triangle or both agreed best with timings of fifteen matrices on Zen 5.
   */
  private static final double COMPLEX_PAIR = 3.5;

  private static final double CALL_GATHERS = 200;
  private static final double ENCODING_GATHERS = 30;

  private final List<Term> terms = new ArrayList<>();
  private final Machine machine;
  private final int valueBytes;
  private Facts facts;
  private int threads;
  private double streamedBytes;
  private boolean movesVectors = true;

  public Estimate(Facts facts, Machine machine, int threads, int valueBytes) {
    this.facts = facts;
    this.machine = machine;
    this.threads = threads;
    this.valueBytes = valueBytes;
  }

  /** Has the caller keep its vectors in the encoding's numbering, and returns this estimate. */
  public Estimate withoutMoves() {
    movesVectors = false;
    return this;
  }

  public boolean movesVectors() {
    return movesVectors;
  }

  public Facts facts() {
    return facts;
  }

  /** Has all later terms count on other facts. */
  public void assume(Facts others) {
    facts = others;
  }

  /** Has all later terms count on one thread. */
  public void workAlone() {
    threads = 1;
  }

  public double get(Feature feature) {
    return facts.get(feature);
  }

  public double get(Quantity quantity) {
    return machine.get(quantity);
  }

  public int threads() {
    return threads;
  }

  public int valueBytes() {
    return valueBytes;
  }

  public double entries() {
    return get(MatrixFeature.NONZEROS);
  }

  public double rows() {
    return get(MatrixFeature.ROWS);
  }

  public double xBytes() {
    return get(MatrixFeature.COLS) * valueBytes;
  }

  /** Returns the mean number of columns from a row's first entry to its last. */
  public double bandwidth() {
    return get(MatrixFeature.BANDWIDTH_MEAN_OVER_L1)
        * get(Quantity.L1_BYTES)
        / Math.max(Double.BYTES, valueBytes);
  }

  /** Returns 0 for rows of one length, and near 1 for a power law. */
  public double unevenness() {
    double variation = get(MatrixFeature.ROW_VARIATION);
    return variation / (1 + variation);
  }

  /** Returns the share of a symmetric matrix's pairs that lie within one task. */
  public double mirroredShare() {
    return 1 - get(MatrixFeature.CROSSING);
  }

  private void add(String name, Kind kind, double seconds) {
    if (seconds > 0) {
      terms.add(new Term(name, kind, seconds));
    }
  }

  /** Adds steps that the threads share, each about as long as a gather. */
  public void compute(String name, double count) {
    add(name, Kind.COMPUTE, count * get(Quantity.GATHER_SECONDS) / threads);
  }

  /** Adds steps that the threads share, each about as long as a symmetric pair. */
  public void scatter(String name, double count) {
    double price = valueBytes > Double.BYTES ? COMPLEX_PAIR : 1;
    add(name, Kind.COMPUTE, price * count * get(Quantity.SCATTER_SECONDS) / threads);
  }

  /** Adds the corrections of some pairs, unless the matrix is exactly symmetric. */
  public void correct(String name, double pairs) {
    if (pairs > 0 && get(MatrixFeature.SYMMETRIC) == 0) {
      compute(name, pairs / 2);
      stream(pairs * Character.BYTES);
    }
  }

  /** Adds the pairing of twins, unless the matrix is exactly symmetric. */
  public void encodeCorrections(String name) {
    encode(name, get(MatrixFeature.SYMMETRIC) == 0 ? entries() : 0);
  }

  /** Adds steps of encoding that the threads share. */
  public void encode(String name, double count) {
    encodeAlone(name, count / threads);
  }

  public void encodeAlone(String name, double count) {
    add(name, Kind.WAIT, count * ENCODING_GATHERS * get(Quantity.GATHER_SECONDS));
  }

  /** Adds jobs or tasks that are handed from thread to thread. */
  public void fork(String name, double count) {
    add(name, Kind.WAIT, count * Workers.forkCost(threads) * get(Quantity.FORK_SECONDS));
  }

  /** Adds bytes that are read or written in order. */
  public void stream(double bytes) {
    streamedBytes += bytes;
  }

  /** Adds bytes that go to main memory or come from it, however few they are. */
  public void passCachesBy(String name, double bytes) {
    add(name, Kind.STREAM, bytes / memoryRate());
  }

  private double memoryRate() {
    return Math.min(
        threads * get(Quantity.ONE_THREAD_BYTES_PER_SECOND), get(Quantity.BYTES_PER_SECOND));
  }

  /** Adds loads, shared between the threads, from anywhere in an array of some size. */
  public void loadAtRandom(String name, double count, double bytes) {
    double pastL2 = count * beyond(bytes, get(Quantity.L2_BYTES));
    add(
        name,
        Kind.WAIT,
        pastL2 * get(Quantity.CACHE_LATENCY_SECONDS) / CONCURRENT_MISSES / threads);
  }

  /** Adds the L1 misses of entries that read x where it lies. */
  public void missL1(double count) {
    compute(
        "l1_miss",
        count * get(MatrixFeature.L1_SCATTER) * beyond(xBytes(), get(Quantity.L1_BYTES)));
  }

  /** Adds their misses further out. Uneven rows come with hot columns, which stay in the caches. */
  public void missL2(double count) {
    double scattered = count * get(MatrixFeature.L2_SCATTER);
    loadAtRandom("l2_miss", scattered * (1 - unevenness()), xBytes());
    loadAtRandom("uneven_l2_miss", scattered * unevenness(), xBytes());
    double seconds =
        count
            * get(MatrixFeature.FAR_SCATTER)
            * beyond(xBytes(), get(Quantity.CACHE_BYTES) / 2)
            * get(Quantity.LATENCY_SECONDS)
            / CONCURRENT_MISSES
            / threads;
    add("memory_miss", Kind.WAIT, seconds * (1 - unevenness()));
    add("uneven_memory_miss", Kind.WAIT, seconds * unevenness());
  }

  /** Returns the share of an array that a cache does not hold. No cache is cut off sharply. */
  private static double beyond(double bytes, double cacheBytes) {
    double squared = bytes * bytes / (cacheBytes * cacheBytes);
    return squared / (2 + squared);
  }

  /** Adds what every multiply has: the call, one fork, and the streams with x and y. */
  public List<Term> finishMultiply() {
    add("call", Kind.WAIT, CALL_GATHERS * get(Quantity.GATHER_SECONDS));
    fork("fork", 1);
    double vectorBytes = xBytes() + rows() * valueBytes;
    double bytes = streamedBytes + vectorBytes;
    double fromMemory = beyond(bytes, get(Quantity.CACHE_BYTES) * 0.7);
    double fromCache =
        Math.max(0, beyond(bytes, get(Quantity.L2_BYTES) * threads * 0.7) - fromMemory);
    double ownRate = threads * get(Quantity.ONE_THREAD_BYTES_PER_SECOND);

    add("cached_byte", Kind.STREAM, bytes * fromCache / ownRate / 2);
    passCachesBy("memory_byte", streamedBytes * fromMemory);
    passCachesBy("vector_byte", vectorBytes * fromMemory);
    return terms;
  }

  public List<Term> terms() {
    return terms;
  }
}
