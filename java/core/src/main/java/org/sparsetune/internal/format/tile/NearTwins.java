package org.sparsetune.internal.format.tile;

import java.util.ArrayDeque;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the entries, or blocks, of a task whose matrix is symmetric only within rounding. One above
 * the diagonal waits in a list for the row of its twin, so nothing is searched for. A node is a row
 * and column of blocks, counted from the task's first, and a single entry is a block of side 1.
 */
public final class NearTwins {
  /** Takes a block above the diagonal that found no twin. */
  @FunctionalInterface
  public interface Strays {
    /** The sources at which its rows start are in the array, from {@code first} on. */
    void add(int node, int column, int[] sources, int first);
  }

  private static final int NONE = 0;

  /** So many columns share a bucket, which then fits L1. */
  private static final int BUCKET_NODES = 128;

  // A waiting block has a record of ints: its column, its node, and its rows' sources. Once its
  // bucket is open, the next block in its column takes the place of the column.
  private static final int NODE = 1;
  private static final int SOURCES = 2;

  /** The waiting blocks of some columns, numbered from 1, each with its values transposed. */
  private static final class Bucket {
    int[] records = {};
    double[] values = {};
    int count;
  }

  private final int side;
  private final int recordSize;
  private final ValueReader values;
  private final Strays strays;
  private @Nullable Bucket[] buckets = {};
  private final ArrayDeque<Bucket> spare = new ArrayDeque<>();

  /** The open row's bucket, of which so many blocks are in the lists of their columns. */
  private Bucket open = new Bucket();

  private int listed;
  private final int[] lists = new int[BUCKET_NODES];

  /** For each node, its block in the column of the open row, until that is paired. */
  private int[] unpaired = {};

  private int unpairedCount;
  private int[] source = {};
  private double[] loaded = {};
  private int firstLoaded;
  private char[] corrections = {};
  private int correctionCount;

  public NearTwins(int side, ValueReader values, Strays strays) {
    this.side = side;
    this.values = values;
    this.strays = strays;
    recordSize = SOURCES + side;
  }

  /** Starts a task. Each of its rows of blocks must then be opened and closed in turn. */
  public void begin(int nodes) {
    unpaired = unpaired.length < nodes ? new int[nodes] : unpaired;
    buckets = new Bucket[Math.ceilDiv(nodes, BUCKET_NODES)];
  }

  /** Reads the values of a panel's rows [from, to), in one loop that waits for many at once. */
  public void load(Entries panel, int from, int to) {
    source = panel.source;
    firstLoaded = panel.start[from];
    int count = panel.start[to] - firstLoaded;
    loaded = loaded.length < count ? new double[2 * count] : loaded;
    values.read(source, firstLoaded, count, loaded);
  }

  private Bucket bucketOf(int node) {
    Bucket bucket = buckets[node / BUCKET_NODES];
    if (bucket == null) {
      bucket = spare.isEmpty() ? new Bucket() : spare.pop();
      bucket.count = 0;
      buckets[node / BUCKET_NODES] = bucket;
    }
    return bucket;
  }

  public void open(int node) {
    if (node % BUCKET_NODES == 0) {
      Bucket done = open;
      open = bucketOf(node);
      spare.push(done);
      listed = 0;
    }
    int[] records = open.records;
    while (listed != open.count) {
      int list = records[++listed * recordSize] % BUCKET_NODES;
      records[listed * recordSize] = lists[list];
      lists[list] = listed;
    }
    for (int at = lists[node % BUCKET_NODES]; at != NONE; at = records[at * recordSize]) {
      unpaired[records[at * recordSize + NODE]] = at;
      unpairedCount++;
    }
  }

  /** Keeps a block above the diagonal, whose rows start at the entries listed from {@code at}. */
  public void defer(int node, int column, int[] starts, int at) {
    Bucket bucket = bucketOf(column);
    int block = ++bucket.count;
    int record = block * recordSize;
    if (record >= bucket.records.length) {
      bucket.records = Arrays.copyOf(bucket.records, 2 * record);
      bucket.values = Arrays.copyOf(bucket.values, 2 * block * side * side);
    }
    bucket.records[record] = column;
    bucket.records[record + NODE] = node;
    for (int i = 0; i != side; i++) {
      bucket.records[record + SOURCES + i] = source[starts[at + i]];
      for (int j = 0; j != side; j++) {
        bucket.values[(block * side + j) * side + i] = loaded[starts[at + i] - firstLoaded + j];
      }
    }
  }

  /** Returns whether a block below the diagonal can stand for its twin, and if so notes how. */
  public boolean pair(int column, int[] starts, int at) {
    int twin = unpaired[column] * side * side;
    if (twin == NONE) {
      return false;
    }
    if (correctionCount + side * side + 2 > corrections.length) {
      corrections = Arrays.copyOf(corrections, 2 * (correctionCount + side * side));
    }
    int all = 0;
    for (int i = 0, k = 0; i != side; i++) {
      for (int j = 0; j != side; j++, k++) {
        int correction =
            Correction.between(loaded[starts[at + i] - firstLoaded + j], open.values[twin + k]);
        corrections[correctionCount + k] = (char) correction;
        all |= correction;
      }
    }
    if (all == Correction.IMPOSSIBLE) {
      return false;
    }
    correctionCount += side * side;
    unpaired[column] = NONE;
    unpairedCount--;
    return true;
  }

  /** Hands on the blocks of a node's column that are still unpaired. */
  public void close(int node) {
    int[] records = open.records;
    for (int at = lists[node % BUCKET_NODES]; unpairedCount > 0; at = records[at * recordSize]) {
      int row = records[at * recordSize + NODE];
      if (unpaired[row] != NONE) {
        unpaired[row] = NONE;
        unpairedCount--;
        strays.add(row, node, records, at * recordSize + SOURCES);
      }
    }
    lists[node % BUCKET_NODES] = NONE;
  }

  /**
   * Returns an array that starts with the corrections of the blocks paired since the last call, and
   * has two places to spare if there are any.
   */
  public char[] takeCorrections() {
    correctionCount = 0;
    return corrections;
  }
}
