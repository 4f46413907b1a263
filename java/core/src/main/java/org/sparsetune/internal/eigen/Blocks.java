package org.sparsetune.internal.eigen;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.sparsetune.internal.eigen.Block.TILE_ROWS;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.OffHeap;
import org.sparsetune.internal.runtime.Workers;

/**
 * Owns blocks of vectors of one length, and runs threaded passes over them, one at a time. The sums
 * are the same for any number of threads. A small matrix is an array of its columns.
 */
public final class Blocks implements AutoCloseable {
  private static final int MOST_TASKS = 64;
  private static final int LEAST_TILES_PER_TASK = 4;

  /** The partial sums of all tasks together have about this many entries at most. */
  private static final int MOST_SUMS = 1 << 22;

  /** Works on one column's part of a tile. */
  @FunctionalInterface
  public interface Pass {
    /** Takes the entries from {@code firstRow} on, and returns their part of the column's sum. */
    double over(int column, int firstRow, double[] entries, int length);
  }

  private interface TileJob {
    void run(int tile, int task, int member);
  }

  private final int rows;
  private final int tiles;
  private final int threads;
  private final TileKernels[] kernels;
  private final double[][] buffers;
  private final List<OffHeap> owned = new ArrayList<>();

  /** Takes the instruction set of the C kernels, or null for Java's. */
  public Blocks(int rows, int threads, @Nullable Isa isa) {
    this.rows = rows;
    this.threads = threads;
    tiles = Math.ceilDiv(rows, TILE_ROWS);
    kernels = new TileKernels[Workers.members(threads)];
    Arrays.setAll(kernels, _ -> isa == null ? new TileKernelsInJava() : new TileKernelsInC(isa));
    buffers = new double[kernels.length][TILE_ROWS];
  }

  public int rows() {
    return rows;
  }

  /** Returns zero vectors, which last until they are freed or this is closed. */
  public Block allocate(int count) {
    OffHeap memory = OffHeap.allocate(Math.multiplyExact(tiles * Block.COLUMN_BYTES, count));
    owned.add(memory);
    return new Block(memory.segment(), count, 0, count);
  }

  /** Frees the memory of a block, and so of all its slices. */
  public void free(Block block) {
    for (int i = 0; i < owned.size(); i++) {
      if (owned.get(i).segment().equals(block.memory())) {
        owned.remove(i).close();
        return;
      }
    }
  }

  /** Returns Aᵀ B. */
  public double[][] gram(Block a, Block b) {
    double[][] parts = new double[tasks(a.count() * b.count())][a.count() * b.count()];
    run(parts.length, (tile, task, member) -> kernels[member].gram(a, b, tile, parts[task]));
    double[] sums = total(parts);
    double[][] product = new double[b.count()][];
    Arrays.setAll(product, j -> Arrays.copyOfRange(sums, j * a.count(), (j + 1) * a.count()));
    return product;
  }

  /** Sets Y = A C. Y may overlap A. */
  public void multiply(Block a, double[][] c, Block y) {
    combine(a, 1, c, false, y);
  }

  /** Sets Y = Y - A C. */
  public void subtract(Block a, double[][] c, Block y) {
    combine(a, -1, c, true, y);
  }

  private void combine(Block a, double factor, double[][] c, boolean adds, Block y) {
    double[] weights = new double[a.count() * y.count()];
    Arrays.setAll(weights, k -> factor * c[k / a.count()][k % a.count()]);
    run(tasks(1), (tile, _, member) -> kernels[member].combine(a, weights, adds, y, tile));
  }

  /** Runs a pass that reads each column, and returns the columns' sums. */
  public double[] read(Block a, Pass pass) {
    return visit(a, pass, null);
  }

  /** Runs a pass that sets each column's entries. */
  public void write(Block y, Pass pass) {
    visit(null, pass, y);
  }

  /** Sets each column of Y to that of A, as a pass changes it. Y may be A. */
  public void map(Block a, Pass pass, Block y) {
    visit(a, pass, y);
  }

  private double[] visit(@Nullable Block source, Pass pass, @Nullable Block target) {
    int count = source != null ? source.count() : target != null ? target.count() : 0;
    double[][] parts = new double[tasks(count)][count];
    run(
        parts.length,
        (tile, task, member) -> {
          double[] entries = buffers[member];
          int length = Math.min(TILE_ROWS, rows - tile * TILE_ROWS);
          for (int j = 0; j < count; j++) {
            if (source != null) {
              MemorySegment.copy(
                  source.memory(), JAVA_DOUBLE, source.offset(tile, j), entries, 0, length);
            }
            parts[task][j] += pass.over(j, tile * TILE_ROWS, entries, length);
            if (target != null) {
              MemorySegment.copy(
                  entries, 0, target.memory(), JAVA_DOUBLE, target.offset(tile, j), length);
            }
          }
        });
    return total(parts);
  }

  public void copy(Block a, Block y) {
    map(a, (_, _, _, _) -> 0, y);
  }

  /** Returns each column's 2-norm. */
  public double[] norms(Block a) {
    double[] squares = read(a, (_, _, entries, length) -> Passes.dot(entries, entries, 0, length));
    return Arrays.stream(squares).map(Math::sqrt).toArray();
  }

  /** Copies the columns into arrays. */
  public void toArrays(Block a, double[][] vectors) {
    read(
        a,
        (j, first, entries, length) -> {
          System.arraycopy(entries, 0, vectors[j], first, length);
          return 0;
        });
  }

  public double[][] toArrays(Block a) {
    double[][] vectors = new double[a.count()][rows];
    toArrays(a, vectors);
    return vectors;
  }

  /** Sets the columns to some arrays times a factor. */
  public void fromArrays(double factor, double[][] vectors, Block y) {
    write(
        y,
        (j, first, entries, length) -> {
          double[] vector = vectors[j];
          for (int i = 0; i < length; i++) {
            entries[i] = factor * vector[first + i];
          }
          return 0;
        });
  }

  /**
   * Copies entry i of column j to {@code interleaved[places[i] * lanes + j]}; null places are i.
   */
  public void toInterleaved(Block a, int @Nullable [] places, int lanes, double[] interleaved) {
    read(
        a,
        (j, first, entries, length) -> {
          for (int i = 0; i < length; i++) {
            interleaved[(places == null ? first + i : places[first + i]) * lanes + j] = entries[i];
          }
          return 0;
        });
  }

  /** Undoes {@link #toInterleaved}, and multiplies by a factor. */
  public void fromInterleaved(
      double factor, double[] interleaved, int @Nullable [] places, int lanes, Block y) {
    write(
        y,
        (j, first, entries, length) -> {
          for (int i = 0; i < length; i++) {
            entries[i] =
                factor * interleaved[(places == null ? first + i : places[first + i]) * lanes + j];
          }
          return 0;
        });
  }

  private int tasks(int sumsEach) {
    return Math.clamp(
        Math.min(tiles / LEAST_TILES_PER_TASK, MOST_SUMS / (sumsEach + 1)), 1, MOST_TASKS);
  }

  private void run(int tasks, TileJob job) {
    Workers.run(
        (task, member) -> {
          int end = (int) ((long) tiles * (task + 1) / tasks);
          for (int tile = (int) ((long) tiles * task / tasks); tile < end; tile++) {
            job.run(tile, task, member);
          }
        },
        0,
        tasks,
        threads);
  }

  private static double[] total(double[][] parts) {
    for (int task = 1; task < parts.length; task++) {
      for (int k = 0; k < parts[0].length; k++) {
        parts[0][k] += parts[task][k];
      }
    }
    return parts[0];
  }

  @Override
  public void close() {
    owned.forEach(OffHeap::close);
    owned.clear();
  }
}
