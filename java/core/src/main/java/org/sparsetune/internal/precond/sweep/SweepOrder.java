package org.sparsetune.internal.precond.sweep;

import static org.sparsetune.internal.precond.sweep.SweepTuning.TUNING;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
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
    /**
     * Nothing, but each chunk stays in its place, so that columns stay near. It suits a smoother.
     */
    COLOURED,
    /** Which of two joined rows comes first, except between blocks. It suits incomplete factors. */
    LEVELLED,
    /** The same, and no two blocks of a phase share a column, so that both may write to theirs. */
    MIRRORED
  }

  static final int HEIGHT_BITS = 3;

  /** The rows of a slice, which a kernel computes together. */
  public static final int HEIGHT = 1 << HEIGHT_BITS;

  /** A chunk's part of a vector stays in L1. */
  private static final int CHUNK_ROWS = ChunkSorter.MAX_ROWS;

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

  /** The chunks, by place. */
  final List<Chunk> chunks = new ArrayList<>();

  /** For each slice of the matrix's rows, how many chunks are swept before its own. */
  final int[] turnOfSlice;

  private final ColouredBlocks blocks;

  // For each block, its first chunk and the one after its last.
  private final int[] firstChunk;
  private final int[] endChunk;

  public SweepOrder(CompressedRows matrix, Kind kind, ColouredBlocks blocks, int threads) {
    this.blocks = blocks;
    firstChunk = new int[blocks.count()];
    endChunk = new int[blocks.count()];
    for (int i = 0; i < blocks.count(); i++) {
      addChunks(matrix, kind == Kind.COLOURED ? i : blocks.inTurn(i));
    }
    turnOfSlice = new int[Math.ceilDiv(matrix.rows(), HEIGHT)];
    for (int i = 0, turn = 0; i < blocks.count(); i++) {
      int block = blocks.inTurn(i);
      for (Chunk chunk : chunks.subList(firstChunk[block], endChunk[block])) {
        Arrays.fill(turnOfSlice, chunk.from / HEIGHT, Math.ceilDiv(chunk.to, HEIGHT), turn++);
      }
    }

    int[] rowAt = new int[matrix.rows()];
    int[] place = new int[matrix.rows()];
    forEachChunk(
        threads,
        () -> new ChunkSorter(matrix, kind, turnOfSlice),
        (sorter, c) -> sorter.sort(chunks.get(c), rowAt, place));
    places = Permutation.of(rowAt, place);
  }

  /** Returns an order for incomplete factors, whose places are in the order of the sweep. */
  static SweepOrder forFactors(CompressedRows matrix, Kind kind, int threads) {
    // A chain of blocks takes two colours, or three if blocks of one colour must share no columns.
    boolean mirrored = kind == Kind.MIRRORED;
    ColouredBlocks blocks =
        BlockGraph.bandwidth(matrix) <= TUNING.narrowBand()
            ? ColouredBlocks.single(matrix.rows())
            : BlockGraph.thick(matrix, mirrored ? 3 : 2, threads).coloured(mirrored);
    return new SweepOrder(matrix, kind, blocks, threads);
  }

  private void addChunks(CompressedRows matrix, int block) {
    firstChunk[block] = chunks.size();
    for (int from = blocks.first(block), to; from < blocks.first(block + 1); from = to) {
      to = chunkEnd(matrix, from, blocks.first(block + 1));
      int next = chunks.isEmpty() ? 0 : chunks.getLast().place + chunks.getLast().rows();
      chunks.add(new Chunk(from, to, next));
    }
    endChunk[block] = chunks.size();
  }

  /** Returns where the first of some equal chunks ends, which together have these rows. */
  static int chunkEnd(CompressedRows matrix, int from, int to) {
    long entries = matrix.rowStart(to) - matrix.rowStart(from);
    long count =
        Math.max(Math.ceilDiv(to - from, CHUNK_ROWS), Math.ceilDiv(entries, TUNING.chunkEntries()));
    if (count == 1) {
      return to;
    }
    int most = from + Math.min(to - from, CHUNK_ROWS);
    long goal = matrix.rowStart(from) + entries / count;
    return Math.min(
        to, wholeSlices(Partition.firstReaching(goal, from + 1, most, matrix::rowStart)));
  }

  static int wholeSlices(int rows) {
    return Math.ceilDiv(rows, HEIGHT) * HEIGHT;
  }

  public boolean isOneBlock() {
    return blocks.count() == 1;
  }

  public int rows() {
    return places.size();
  }

  /** Runs a job for each chunk's number, in any order, with scratch memory for each thread. */
  <S> void forEachChunk(int threads, Supplier<S> factory, ObjIntConsumer<S> job) {
    forChunks(0, chunks.size(), threads, new Scratch<>(threads, factory), job);
  }

  /** Does the same for a range of the chunks. */
  static <S> void forChunks(
      int from, int to, int threads, Scratch<S> scratch, ObjIntConsumer<S> job) {
    Workers.run(
        (chunk, member) -> job.accept(scratch.of(member), chunk),
        from,
        to - from,
        Workers.withinHeap(threads, SweepTuning.TUNING.scratchBytes()));
  }

  /**
   * Runs a job for each chunk's number, after all chunks that come before it and are joined to it.
   */
  public void forwards(Job job, int threads) {
    blocks.forwards(
        (block, member) -> {
          for (int chunk = firstChunk[block]; chunk < endChunk[block]; chunk++) {
            job.run(chunk, member);
          }
        },
        threads);
  }

  /** Does the same from the last chunk to the first. */
  void backwards(Job job, int threads) {
    blocks.backwards(
        (block, member) -> {
          for (int chunk = endChunk[block] - 1; chunk >= firstChunk[block]; chunk--) {
            job.run(chunk, member);
          }
        },
        threads);
  }
}
