package org.sparsetune.internal.precond.sweep;

import static org.sparsetune.internal.precond.sweep.SweepOrder.HEIGHT;
import static org.sparsetune.internal.precond.sweep.SweepTuning.TUNING;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.sparsetune.internal.algebra.RowCollector;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.order.Permutation;

/**
 * One triangle of a matrix, renumbered so that threads can substitute in it exactly. It is then a
 * lower triangle without its diagonal.
 *
 * <p>Consecutive rows that each wait for the one before form a run, such as a line of a grid. A
 * wavefront holds the runs that wait only for earlier wavefronts, and so threads may share them.
 */
public final class Wavefronts implements AutoCloseable {

  /** Takes the given matrix's rows to the triangle's. */
  public final Permutation numbering;

  public final CompressedRows triangle;
  public final SweepOrder order;

  private final CsrCells given;
  private final boolean lower;

  /** The given rows, by wavefront. */
  private final int[] rows;

  /** For each given row, whether it waits for the row that is solved just before it. */
  private final boolean[] continuesRun;

  public Wavefronts(Csr matrix, boolean lower, int threads) {
    this.lower = lower;
    given = new CsrCells(matrix);
    rows = new int[matrix.rows()];
    continuesRun = new boolean[rows.length];
    int[] starts = sortByWavefront(wavefronts());
    ColouredBlocks blocks = cut(starts, 1 + matrix.nonzeros() / 2 / Math.max(1, rows.length));
    if (blocks.count() == 1) {
      Arrays.setAll(rows, this::rowInTurn);
    }
    numbering = Permutation.ofOldIndices(rows);
    triangle =
        RowCollector.collect(
            new Partition(rows.length, matrix::rowStart, threads), rows.length, () -> this::fill);
    order = new SweepOrder(triangle, SweepOrder.Kind.LEVELLED, blocks, threads);
  }

  private int rowInTurn(int turn) {
    return lower ? turn : rows.length - 1 - turn;
  }

  private boolean waitsFor(int row, int column) {
    return lower ? column < row : column > row;
  }

  /** Returns each row's wavefront, counted from 1. */
  private int[] wavefronts() {
    int[] wavefront = new int[rows.length];
    for (int from = 0, to; from < rows.length; from = to) {
      int latest = 0;
      to = from;
      do {
        int row = rowInTurn(to);
        continuesRun[row] = to > from;
        // Rows that have no wavefront yet are in this run, or in the other triangle.
        for (long k = given.rowStart(row), end = given.rowEnd(row); k < end; k++) {
          latest = Math.max(latest, wavefront[given.column(k)]);
        }
      } while (++to < rows.length && given.find(rowInTurn(to), rowInTurn(to - 1)) >= 0);
      for (int turn = from; turn < to; turn++) {
        wavefront[rowInTurn(turn)] = latest + 1;
      }
    }
    return wavefront;
  }

  /** Fills the rows, and returns where each wavefront starts and where the last one ends. */
  private int[] sortByWavefront(int[] wavefront) {
    int[] starts = new int[Arrays.stream(wavefront).max().orElse(0) + 1];
    Arrays.stream(wavefront).forEach(front -> starts[front]++);
    Arrays.parallelPrefix(starts, Integer::sum);
    int[] next = starts.clone();
    for (int turn = 0; turn < rows.length; turn++) {
      rows[next[wavefront[rowInTurn(turn)] - 1]++] = rowInTurn(turn);
    }
    return starts;
  }

  /**
   * Gives each wide wavefront a phase of several blocks. Whatever lies between two of those is one
   * block. If that would be most of the rows, all of them are.
   */
  private ColouredBlocks cut(int[] starts, long workPerRow) {
    List<Integer> first = new ArrayList<>();
    List<Integer> phases = new ArrayList<>();
    int done = 0;
    int shared = 0;
    for (int front = 0, phase = 0; front + 1 < starts.length; front++) {
      int from = SweepOrder.wholeSlices(starts[front]);
      int to = starts[front + 1] - starts[front + 1] % HEIGHT;
      List<Integer> cuts = cuts(from, to, (to - from) * workPerRow);
      if (cuts.size() > 1) {
        if (done < from) {
          first.add(done);
          phases.add(phase++);
        }
        first.addAll(cuts);
        phases.addAll(Collections.nCopies(cuts.size(), phase++));
        shared += to - from;
        done = to;
      }
    }
    if (shared <= rows.length / 2) {
      return ColouredBlocks.single(rows.length);
    }
    int last = phases.getLast() + 1;
    first.addAll(List.of(done, rows.length));
    phases.add(last);
    return new ColouredBlocks(
        first.stream().mapToInt(row -> row).toArray(),
        phases.stream().mapToInt(phase -> last - phase).toArray());
  }

  /** Returns where the blocks of a wavefront start. Each later one starts a slice and a run. */
  private List<Integer> cuts(int from, int to, long work) {
    int count = 2 * Math.clamp(work / TUNING.minWavefrontWork() / 2, 0, TUNING.maxBlocks() / 2);
    List<Integer> cuts = new ArrayList<>(List.of(from));
    for (int block = 1, at = from; block < count; block++) {
      int even = from + (int) ((long) (to - from) * block / count);
      at = Math.max(at + HEIGHT, even - even % HEIGHT);
      while (at < to && continuesRun[rows[at]]) {
        at += HEIGHT;
      }
      if (at < to) {
        cuts.add(at);
      }
    }
    return cuts;
  }

  private void fill(RowPanel panel, int end) {
    while (panel.first + panel.rows < end && !panel.isFull()) {
      append(rows[panel.first + panel.rows], panel);
    }
  }

  private void append(int row, RowPanel panel) {
    int at = panel.addRow(given.rowLength(row));
    for (long k = given.rowStart(row), end = given.rowEnd(row); k < end; k++) {
      if (waitsFor(row, given.column(k))) {
        panel.columns[at] = numbering.newOf(given.column(k));
        panel.values[at++] = given.value(k);
      }
    }
    panel.start[panel.rows] = at;
  }

  @Override
  public void close() {
    triangle.close();
  }
}
