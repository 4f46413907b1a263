package org.sparsetune.internal.exec;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.Addresses;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.runtime.Caches;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.Job;
import org.sparsetune.internal.runtime.OffHeap;
import org.sparsetune.internal.runtime.PrefetchProbe;
import org.sparsetune.internal.runtime.Workers;

/**
 * Y = AᵀA X for interleaved vectors, in one pass: each row's products with X at once go back
 * through the row. Parts of the rows sum into copies of Y, which are added in order. The parts
 * follow from the matrix alone, and so do the bits.
 */
final class GramProduct {
  /** A part's entries must outweigh clearing and adding its copy of Y. */
  private static final int MIN_PART_ENTRIES_PER_COLUMN = 64;

  private static final int MIN_PART_ENTRIES = 1 << 15;
  private static final int MAX_PARTS = 64;
  private static final int PIECE = 1 << 10;

  private final Csr matrix;
  private final @Nullable Isa isa;
  private final int count;

  /** The number of the column of ones, or -1. */
  private final int intercept;

  private final int[] firstRow;
  private final int parts;
  private final int threads;

  GramProduct(EncodedMatrix encoded, int count, boolean hasIntercept) {
    matrix = encoded.matrix();
    isa = encoded.kernels() instanceof NativeKernels(Isa set, _) ? set : null;
    this.count = count;
    intercept = hasIntercept ? matrix.cols() : -1;
    long least = Math.max(MIN_PART_ENTRIES, (long) MIN_PART_ENTRIES_PER_COLUMN * matrix.cols());
    parts = (int) Long.highestOneBit(Math.clamp(matrix.nonzeros() / least, 1, MAX_PARTS));
    firstRow =
        Partition.cut(
            matrix.rows(), matrix::rowStart, parts, part -> matrix.nonzeros() / parts * part, 1);
    threads = Math.min(parts, Workers.members(encoded.tasks().threads()));
  }

  /** Trusts the lengths. */
  void multiply(double[] x, double[] y) {
    Arrays.fill(y, 0);
    if (isa == null) {
      double[][] sums = new double[threads][y.length];
      inWaves(
          (part, copy) -> addInJava(part, x, sums[copy]),
          copy -> Vectors.combine(1, sums[copy], 1, y, 0, y.length));
      return;
    }
    // Copies that start on a cache line are read and written faster, and let a call be long.
    long bytes = OffHeap.align((long) x.length * Double.BYTES);
    int ahead = bytes <= Caches.current().l2Bytes() ? 0 : PrefetchProbe.distanceFor(2 * bytes);
    int code = isa.code();
    try (OffHeap addresses = Addresses.of(matrix);
        OffHeap block = OffHeap.allocate((threads + 1) * bytes)) {
      MemorySegment aligned = block.segment().asSlice(threads * bytes);
      MemorySegment.copy(x, 0, aligned, JAVA_DOUBLE, 0, x.length);
      inWaves(
          (part, copy) ->
              Abi.st_run_gram(
                  code,
                  addresses.segment(),
                  firstRow[part],
                  firstRow[part + 1],
                  count,
                  ahead,
                  intercept,
                  aligned,
                  block.segment().asSlice(copy * bytes)),
          copy -> drain(block.segment().asSlice(copy * bytes), y));
    }
  }

  /** Runs as many parts at once as there are copies of Y, and then collects those in order. */
  private void inWaves(Job partIntoCopy, IntConsumer collect) {
    for (int part = 0; part < parts; part += threads) {
      int first = part;
      int wave = Math.min(threads, parts - first);
      Workers.run((copy, _) -> partIntoCopy.run(first + copy, copy), 0, wave, threads);
      IntStream.range(0, wave).forEach(collect);
    }
  }

  /** Adds some sums to y, and clears them. */
  private static void drain(MemorySegment sums, double[] y) {
    double[] piece = new double[PIECE];
    for (int from = 0, length; from < y.length; from += length) {
      length = Math.min(PIECE, y.length - from);
      MemorySegment part = sums.asSlice((long) from * Double.BYTES, (long) length * Double.BYTES);
      MemorySegment.copy(part, JAVA_DOUBLE, 0, piece, 0, length);
      part.fill((byte) 0);
      for (int i = 0; i < length; i++) {
        y[from + i] += piece[i];
      }
    }
  }

  private void addInJava(int part, double[] x, double[] y) {
    Arrays.fill(y, 0);
    RowPanel panel = new RowPanel();
    for (int row = firstRow[part]; row < firstRow[part + 1]; ) {
      row = panel.read(matrix, row, firstRow[part + 1]);
      for (int i = 0; i < panel.rows; i++) {
        for (int v = 0; v < count; v++) {
          addRow(panel, i, v, x, y);
        }
      }
    }
  }

  private void addRow(RowPanel panel, int i, int v, double[] x, double[] y) {
    double sum = 0;
    for (int k = panel.start[i]; k < panel.start[i + 1]; k++) {
      sum += panel.values[k] * x[panel.columns[k] * count + v];
    }
    if (intercept >= 0) {
      sum += x[intercept * count + v];
      y[intercept * count + v] += sum;
    }
    for (int k = panel.start[i]; k < panel.start[i + 1]; k++) {
      y[panel.columns[k] * count + v] += panel.values[k] * sum;
    }
  }
}
