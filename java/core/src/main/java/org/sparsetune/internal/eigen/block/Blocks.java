package org.sparsetune.internal.eigen.block;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.sparsetune.internal.eigen.block.Block.TILE_ROWS;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.OffHeap;
import org.sparsetune.internal.runtime.Workers;

/**
 * Owns blocks of vectors of one length, and runs threaded passes over them, one at a time. The sums
 * are the same for any number of threads. A small matrix is an array of its columns.
 */
public final class Blocks implements AutoCloseable {
  private static final int MAX_TASKS = 64;
  private static final int MIN_TILES_PER_TASK = 4;

  /** The partial sums of all tasks together have about this many entries at most. */
  private static final int MAX_SUMS = 1 << 22;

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

  public Blocks(int rows, Resources resources) {
    this.rows = rows;
    threads = resources.threads();
    Isa isa = resources.reproducible() ? null : resources.isa();
    tiles = Math.ceilDiv(rows, TILE_ROWS);
    kernels = new TileKernels[Workers.members(threads)];
    Arrays.setAll(kernels, _ -> isa == null ? new TileKernelsInJava() : new TileKernelsInC(isa));
    buffers = new double[kernels.length][TILE_ROWS];
  }

  public int rows() {
    return rows;
  }

  int threads() {
    return threads;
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

  /** Returns the dot product of each column of A with the same column of B. */
  public double[] dots(Block a, Block b) {
    double[] dots = new double[a.count()];
    Arrays.setAll(dots, j -> gram(a.slice(j, 1), b.slice(j, 1))[0][0]);
    return dots;
  }

  /** Sets Y = A C. Y may overlap A. */
  public void multiply(Block a, double[][] c, Block y) {
    combine(a, 1, c, false, y);
  }

  /** Sets Y = Y - A C. */
  public void subtract(Block a, double[][] c, Block y) {
    combine(a, -1, c, true, y);
  }

  /** Takes from each column of Y a multiple of the same column of A. */
  public void subtractEach(Block a, double[] factors, Block y) {
    for (int j = 0; j < factors.length; j++) {
      subtract(a.slice(j, 1), new double[][] {{factors[j]}}, y.slice(j, 1));
    }
  }

  private void combine(Block a, double factor, double[][] c, boolean adds, Block y) {
    double[] weights = new double[a.count() * y.count()];
    for (int j = 0; j < y.count(); j++) {
      System.arraycopy(c[j], 0, weights, j * a.count(), a.count());
    }
    Vectors.scale(factor, weights);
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
    run(tasks(1), (tile, _, _) -> y.tile(tile).copyFrom(a.tile(tile)));
  }

  /** Returns each column's 2-norm. */
  public double[] norms(Block a) {
    return roots(dots(a, a));
  }

  /** Returns the same with each entry times its row's weight. */
  public double[] norms(Block a, double[] weights) {
    return roots(
        read(
            a,
            (_, first, entries, length) -> {
              for (int i = 0; i < length; i++) {
                entries[i] *= weights[first + i];
              }
              return Passes.dot(entries, entries, 0, length);
            }));
  }

  private static double[] roots(double[] squares) {
    Arrays.setAll(squares, j -> Math.sqrt(squares[j]));
    return squares;
  }

  public double[][] toArrays(Block a) {
    double[][] vectors = new double[a.count()][rows];
    toArrays(a, 1, vectors);
    return vectors;
  }

  /** Copies entry i of column j to {@code arrays[j / lanes][i * lanes + j % lanes]}. */
  public void toArrays(Block a, int lanes, double[][] arrays) {
    read(
        a,
        (j, first, entries, length) -> {
          double[] array = arrays[j / lanes];
          for (int i = 0, at = first * lanes + j % lanes; i < length; i++, at += lanes) {
            array[at] = entries[i];
          }
          return 0;
        });
  }

  /** Sets the columns to a factor times some arrays, each of which interleaves so many lanes. */
  public void fromArrays(double factor, double[][] arrays, int lanes, Block y) {
    write(
        y,
        (j, first, entries, length) -> {
          double[] array = arrays[j / lanes];
          for (int i = 0, at = first * lanes + j % lanes; i < length; i++, at += lanes) {
            entries[i] = factor * array[at];
          }
          return 0;
        });
  }

  private int tasks(int sumsEach) {
    return Math.clamp(
        Math.min(tiles / MIN_TILES_PER_TASK, MAX_SUMS / (sumsEach + 1)), 1, MAX_TASKS);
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
      Vectors.combine(1, parts[task], 1, parts[0], 0, parts[0].length);
    }
    return parts[0];
  }

  @Override
  public void close() {
    owned.forEach(OffHeap::close);
    owned.clear();
  }
}
