package org.sparsetune.internal.runtime;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * How far a team has got with a job. The job is cut into one share for each member, and each share
 * into a few steps. Nobody deals them: a share's word names the job that last claimed from it, so
 * one that names an earlier job is whole.
 */
final class Shares {
  /** Members report to their group, and the last of a group reports for all. */
  private static final int GROUP = 8;

  private static final int STEP_BITS = 6;

  /** A share has at most this many steps, so that 51 bits are left to number the jobs. */
  static final int MAX_STEPS = (1 << STEP_BITS) - 1;

  /** 128 bytes, since CPUs fetch lines in pairs. */
  private static final int STRIDE = 16;

  private final int members;

  /** For each share its job, end and next step; each group's finished steps; then all of those. */
  private final AtomicLongArray words;

  Shares(int members) {
    this.members = members;
    words = new AtomicLongArray(at(members + members / GROUP + 3));
  }

  private static int at(int word) {
    return (word + 1) * STRIDE;
  }

  private int group(int group) {
    return at(members + 1 + group);
  }

  /**
   * Returns the first step that is left for the owner and the last for a thief, or -1.
   *
   * @param job a number above those of all earlier jobs
   * @param steps how many the share has; any number will do if the job has ended
   */
  int claim(int share, boolean owner, long job, int steps) {
    while (true) {
      long found = words.get(at(share));
      long word = found >>> (2 * STEP_BITS) < job ? (job << STEP_BITS | steps) << STEP_BITS : found;
      int next = (int) word & MAX_STEPS;
      int end = (int) (word >>> STEP_BITS) & MAX_STEPS;
      if (word >>> (2 * STEP_BITS) != job || next == end) {
        return -1;
      }
      if (words.compareAndSet(at(share), found, owner ? word + 1 : word - (1 << STEP_BITS))) {
        return owner ? next : end - 1;
      }
    }
  }

  /** Counts steps of a share as finished, in a job of so many shares with so many steps each. */
  void finish(int share, int done, int shares, int steps) {
    int reported = done;
    if (shares > GROUP) {
      reported = Math.min(GROUP, shares - share / GROUP * GROUP) * steps;
      if (words.addAndGet(group(share / GROUP), done) < reported) {
        return;
      }
      words.set(group(share / GROUP), 0);
    }
    words.addAndGet(at(members), reported);
  }

  /** Returns the finished steps of all jobs so far. */
  long finished() {
    return words.get(at(members));
  }
}
