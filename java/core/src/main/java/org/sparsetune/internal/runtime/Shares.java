package org.sparsetune.internal.runtime;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The tasks dealt to each member of a team. A member's words sit alone in one cache line, so a fork
 * moves one line to each worker and the join moves it back.
 */
final class Shares {
  private static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);

  /** 128 bytes, since CPUs fetch lines in pairs. */
  private static final int STRIDE = 16;

  /** Packs the next task, the end, and how many members may take from it, for one atomic claim. */
  private static final int RANGE = 0;

  private static final int UNFINISHED = 1;
  private static final int STATE = 2;

  private static final int TASK_BITS = 25;
  private static final long TASK_MASK = (1L << TASK_BITS) - 1;

  private final long[] words;

  Shares(int members) {
    words = new long[(members + 2) * STRIDE];
  }

  private static int at(int share, int word) {
    return (share + 1) * STRIDE + word;
  }

  private long read(int share, int word) {
    return (long) WORD.getVolatile(words, at(share, word));
  }

  /** Opens a share to its owner and to the members below {@code thieves}. */
  void deal(int share, int from, int to, int thieves) {
    words[at(share, UNFINISHED)] = (long) to - from;
    long range = (long) thieves << (2 * TASK_BITS) | (long) to << TASK_BITS | from;
    WORD.setVolatile(words, at(share, RANGE), range);
  }

  /** Returns the share's count of thieves, or 0 if no task is left to claim. */
  int thievesIfOpen(int share) {
    return thievesIfOpen(read(share, RANGE));
  }

  private static int thievesIfOpen(long range) {
    boolean open = (range & TASK_MASK) < ((range >>> TASK_BITS) & TASK_MASK);
    return open ? (int) (range >>> (2 * TASK_BITS)) : 0;
  }

  /** Returns the first task for the owner and the last for a thief, or -1 if there is none. */
  int claim(int share, int member) {
    boolean owner = share == member;
    while (true) {
      long range = read(share, RANGE);
      if (thievesIfOpen(range) <= (owner ? 0 : member)) {
        return -1;
      }
      long rest = owner ? range + 1 : range - (1L << TASK_BITS);
      if (WORD.compareAndSet(words, at(share, RANGE), range, rest)) {
        return (int) ((owner ? range : rest >>> TASK_BITS) & TASK_MASK);
      }
    }
  }

  void finish(int share) {
    long _ = (long) WORD.getAndAdd(words, at(share, UNFINISHED), -1L);
  }

  boolean isFinished(int share) {
    return read(share, UNFINISHED) == 0;
  }

  long state(int member) {
    return read(member, STATE);
  }

  boolean changeState(int member, long from, long to) {
    return WORD.compareAndSet(words, at(member, STATE), from, to);
  }
}
