package org.sparsetune.internal.precond.sweep;

import org.sparsetune.internal.order.Ints;
import org.sparsetune.internal.runtime.Job;
import org.sparsetune.internal.runtime.Workers;

/**
 * Blocks of consecutive rows, coloured so that no entry joins two of one colour (Iwashita,
 * Nakashima and Takahashi, "Algebraic block multi-color ordering", 2012). Each colour is a phase,
 * whose blocks threads can work on at once. The highest colour comes first.
 */
public final class ColouredBlocks {
  private final int[] first;

  private final Phases forwards;
  private final Phases backwards;

  /** The blocks in the order of their turns, and where each phase starts and the last one ends. */
  private static final class Phases {
    final int[] blocks;
    final int[] starts;

    Phases(int[] colour, int colours, boolean falling) {
      blocks = new int[colour.length];
      starts = new int[colours + 1];
      for (int own : colour) {
        starts[falling ? colours - 1 - own : own]++;
      }
      Ints.accumulate(starts);
      for (int block = colour.length - 1; block >= 0; block--) {
        blocks[--starts[falling ? colours - 1 - colour[block] : colour[block]]] = block;
      }
    }

    void run(Job job, int threads) {
      Workers.runPhases((turn, member) -> job.run(blocks[turn], member), starts, threads);
    }
  }

  /**
   * Takes over each block's first row, followed by the row count. Only the last block may end
   * within a slice, so it must have the colour 0 and come last.
   */
  ColouredBlocks(int[] first, int[] colour) {
    this.first = first;
    int colours = 1;
    for (int own : colour) {
      colours = Math.max(colours, own + 1);
    }
    forwards = new Phases(colour, colours, true);
    backwards = new Phases(colour, colours, false);
  }

  static ColouredBlocks single(int rows) {
    return new ColouredBlocks(new int[] {0, rows}, new int[1]);
  }

  public int count() {
    return first.length - 1;
  }

  /** Returns a block's first row, which starts a slice; for {@link #count}, the row count. */
  public int first(int block) {
    return first[block];
  }

  int inTurn(int turn) {
    return forwards.blocks[turn];
  }

  /** Returns each phase's first turn, and then the number of blocks. */
  int[] phaseStarts() {
    return forwards.starts;
  }

  /** Runs a job for each block, phase by phase. */
  public void forwards(Job job, int threads) {
    forwards.run(job, threads);
  }

  /** Does the same from the last phase to the first. Each thread gets about the same blocks. */
  void backwards(Job job, int threads) {
    backwards.run(job, threads);
  }
}
