package org.sparsetune.internal.precond.sweep;

import static org.sparsetune.internal.precond.sweep.SweepTuning.TUNING;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.runtime.Job;
import org.sparsetune.internal.runtime.Scratch;
import org.sparsetune.internal.runtime.Workers;

/**
 * An order of a square matrix's rows in which substitution runs on threads and on SIMD lanes.
 *
 * <p>Phases follow each other. A phase has {@link ColouredBlocks} that threads sweep at once, and a
 * block has chunks of consecutive rows that one thread sweeps in turn. {@link ChunkSorter} orders
 * the rows within a chunk.
 */
public final class SweepOrder {
  /** What an order keeps of the matrix's own. */
  public enum Kind {
    /** Nothing. It suits a smoother. */
    COLOURED,
    /** Which of two joined rows comes first, except between blocks. It suits incomplete factors. */
    LEVELLED,
    /** The same, and no two blocks of a phase share a column, so that both may write to theirs. */
    MIRRORED
  }

  /** The rows of a slice, which a kernel computes together. */
  public static final int HEIGHT = 8;

  /** A chunk's part of a vector stays in L1. */
  private static final int CHUNK_ROWS = 1 << ChunkSorter.INDEX_BITS;

  /**
   * Some consecutive rows of the matrix, which get consecutive places.
   *
   * @param place the first of those, which starts a slice
   */
  record Chunk(int from, int to, int place) {
    int rows() {
      return to - from;
    }
  }

  /** Takes each row to its place. */
  public final Permutation places;

  final List<Chunk> chunks = new ArrayList<>();

  // Each block's first chunk, and each phase's first block. Both end with the count.
  private final int[] blockStart;
  private final int[] phaseStart;
  private final int[] reversedPhaseStart;

  public SweepOrder(CompressedRows matrix, Kind kind, int threads) {
    this(matrix, kind, blocks(matrix, kind, threads), threads);
  }

  SweepOrder(CompressedRows matrix, Kind kind, ColouredBlocks blocks, int threads) {
    int[] rowAt = new int[matrix.rows()];
    int[] place = new int[matrix.rows()];

    int count = blocks.colour().length;
    int phases = Arrays.stream(blocks.colour()).max().orElseThrow() + 1;
    blockStart = new int[count + 1];
    phaseStart = new int[phases + 1];
    // The last block may end within a slice, so its colour comes last.
    int done = 0;
    for (int block : blocks.byFallingColour()) {
      addChunks(matrix, blocks.first()[block], blocks.first()[block + 1]);
      blockStart[++done] = chunks.size();
      phaseStart[phases - blocks.colour()[block]] = done;
    }
    reversedPhaseStart =
        IntStream.rangeClosed(0, phases).map(p -> count - phaseStart[phases - p]).toArray();
    for (Chunk chunk : chunks) {
      Arrays.fill(place, chunk.from, chunk.to, chunk.place);
    }
    forEachChunk(
        threads,
        () -> new ChunkSorter(matrix, kind, place),
        (sorter, c) -> sorter.sort(chunks.get(c), rowAt));
    Workers.run((c, _) -> invert(chunks.get(c), rowAt, place), 0, chunks.size(), threads);
    places = Permutation.of(rowAt, place);
  }

  private static ColouredBlocks blocks(CompressedRows matrix, Kind kind, int threads) {
    Reach reach = new Reach(matrix, threads);
    return kind != Kind.COLOURED && reach.typical() <= TUNING.narrowBand()
        ? ColouredBlocks.single(matrix.rows())
        : ColouredBlocks.of(matrix, reach, kind == Kind.MIRRORED);
  }

  private void addChunks(CompressedRows matrix, int from, int to) {
    for (int end; from < to; from = end) {
      int most = (int) Math.min(to, (long) from + CHUNK_ROWS);
      end =
          Partition.firstReaching(
              matrix.rowStart(from) + TUNING.chunkEntries(), from + 1, most, matrix::rowStart);
      end = Math.min(to, wholeSlices(end));
      int next = chunks.isEmpty() ? 0 : chunks.getLast().place + chunks.getLast().rows();
      chunks.add(new Chunk(from, end, next));
    }
  }

  private static void invert(Chunk chunk, int[] rowAt, int[] place) {
    for (int at = chunk.place; at < chunk.place + chunk.rows(); at++) {
      place[rowAt[at]] = at;
    }
  }

  static int wholeSlices(int rows) {
    return Math.ceilDiv(rows, HEIGHT) * HEIGHT;
  }

  public boolean isOneBlock() {
    return blockStart.length == 2;
  }

  public int rows() {
    return places.size();
  }

  /** Runs a job for each chunk's number, in any order, with scratch memory for each thread. */
  <S> void forEachChunk(int threads, Supplier<S> factory, ObjIntConsumer<S> job) {
    Scratch<S> scratch = new Scratch<>(threads, factory);
    Workers.run(
        (chunk, member) -> job.accept(scratch.of(member), chunk), 0, chunks.size(), threads);
  }

  /** Runs a job for each chunk's number, after all chunks whose rows come before its own. */
  public void forwards(Job job, int threads) {
    Workers.runPhases(
        (block, member) -> {
          for (int chunk = blockStart[block]; chunk < blockStart[block + 1]; chunk++) {
            job.run(chunk, member);
          }
        },
        phaseStart,
        threads);
  }

  /** Does the same from the last chunk to the first. */
  void backwards(Job job, int threads) {
    Workers.runPhases(
        (task, member) -> {
          int block = blockStart.length - 2 - task;
          for (int chunk = blockStart[block + 1] - 1; chunk >= blockStart[block]; chunk--) {
            job.run(chunk, member);
          }
        },
        reversedPhaseStart,
        threads);
  }
}
