package org.sparsetune.internal.format.tile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.Mirroring;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.matrix.Partition;

/** One thread's means of encoding: it reads a task's rows in panels, and takes the tiles made. */
public final class TaskBuilder {
  /** Rows are sorted within a panel. Larger panels pad less but scatter their use of x and y. */
  private static final int PANEL_ROWS = 4096;

  /** Small tiles wait as copies until they have this many slots, and are then stored together. */
  private static final int MAX_WAITING_SLOTS = 1 << 14;

  private final Numbering numbering;
  private final Mirroring mirroring;
  private final boolean isRealSquare;
  private final Target target;
  private final SplitRows splitRows;
  private final int alignment;
  private final TileSink sink;
  private final ValueReader values;
  private final Ties ties;
  private final Entries panel = new Entries();

  private final List<Tile> waiting = new ArrayList<>();
  private long waitingSlots;
  private final List<Integer> stored = new ArrayList<>();
  private final List<Integer> last = new ArrayList<>();

  private @Nullable PanelTally tally;
  private final List<PanelTally> tallies = new ArrayList<>();

  public TaskBuilder(
      AnyCsr matrix,
      Numbering numbering,
      Mirroring mirroring,
      Recipe recipe,
      SplitRows splitRows,
      TileSink sink) {
    this.numbering = numbering;
    this.mirroring = mirroring;
    this.splitRows = splitRows;
    this.sink = sink;
    isRealSquare =
        recipe.target().precision() != Precision.COMPLEX
            && matrix.real().rows() == matrix.real().cols();
    target = recipe.target();
    alignment = recipe.strategy().rowAlignment();
    values = new ValueReader(matrix, target.precision());
    ties = sink.newTies();
  }

  public Target target() {
    return target;
  }

  public ValueReader values() {
    return values;
  }

  public Ties ties() {
    return ties;
  }

  /**
   * Returns whether equal real values may be stored once. An encoding that must take new values
   * does so only where few values seem to be the rule, since any others would hardly be equal
   * again.
   */
  public boolean mayShareValues() {
    return target.precision() != Precision.COMPLEX && (target.fewValues() || !ties.areNoted());
  }

  /** A prefetch costs a load and widening a float costs time, so a near cache wants neither. */
  public int streamFlags() {
    int narrows = ties.areNoted() ? 0 : Tile.MAY_NARROW; // new values need not be floats
    return switch (target.residence()) {
      case PRIVATE_CACHE -> 0;
      case SHARED_CACHE -> narrows;
      case MEMORY -> narrows | Tile.PREFETCH;
    };
  }

  /** Returns whether rows and columns [from, to) are symmetric, and may be stored once. */
  public boolean mayMirror(int from, int to) {
    return mirroring != Mirroring.NONE && splitRows.nextFrom(from) >= to;
  }

  /**
   * Returns whether unequal twins within [from, to) may be stored once, with a {@link Correction}.
   * That is part of the indices, which new values would share.
   */
  public boolean mayCorrect(int from, int to) {
    return mirroring == Mirroring.NONE
        && isRealSquare
        && target.inC()
        && !ties.areNoted()
        && splitRows.nextFrom(from) >= to;
  }

  /** Returns the flags of a tile that stores twins once. */
  public int mirrorFlags() {
    return mirroring == Mirroring.CONJUGATE ? Tile.CONJUGATE : 0;
  }

  /** Returns whether the columns of each row of a panel ascend, which renumbered ones do not. */
  public boolean columnsAscend() {
    return numbering.isGiven();
  }

  /** Returns the first row at or after {@code row} that other tasks multiply in pieces. */
  public int nextSplitRow(int row) {
    return splitRows.nextFrom(row);
  }

  /** Starts a task whose entries lie within 2^31 positions from that of a row. */
  public void begin(int firstRow) {
    values.setBase(numbering.base(firstRow));
  }

  public void forEachPanel(int from, int to, Consumer<Entries> action) {
    forEachPanel(from, to, PANEL_ROWS, action);
  }

  /** Reads rows [from, to) panel by panel, numbered from {@code from}. Split rows appear empty. */
  public void forEachPanel(int from, int to, int mostRows, Consumer<Entries> action) {
    for (int first = from, end; first < to; first = end) {
      int limit = (int) Math.min(to, (long) first + mostRows);
      long full = numbering.rowStart(first) + target.taskEntries();
      end = Partition.firstReaching(full, first + 1, limit, numbering::rowStart);
      end = (int) Math.min(to, first + Math.ceilDiv((long) end - first, alignment) * alignment);
      panel.clear();
      for (int row = first; row < end; row++) {
        int split = Math.min(splitRows.nextFrom(row), end);
        numbering.read(row, split, from, values.base(), panel);
        if (split < end) {
          panel.endRow(split - from);
        }
        row = split;
      }
      PanelTally open = new PanelTally(first, end - first, new HashMap<>());
      tally = open;
      action.accept(panel);
      tally = null;
      tallies.add(open);
    }
  }

  /** Adds a tile to the task. It runs after those before it. Its arrays are then free again. */
  public void emit(Tile tile) {
    if (!tile.has(Tile.FROM_WORK)) {
      count(tile.layout(), tile.entries()); // the others may span panels
    }
    waitingSlots += Math.max(tile.indexSize(), tile.slots());
    if (waitingSlots < MAX_WAITING_SLOTS) {
      waiting.add(tile.copy());
    } else {
      waiting.add(tile);
      flush();
    }
  }

  /** Has the tiles that an encoder emits run after all others of the task. */
  public void emitLast(Runnable encoder) {
    flush();
    int first = stored.size();
    encoder.run();
    flush();
    List<Integer> late = stored.subList(first, stored.size());
    last.addAll(late);
    late.clear();
  }

  /** Notes, for the user, that some of the current panel's entries went to a layout. */
  public void count(Layout layout, int entries) {
    if (tally != null) {
      tally.entries().merge(layout, (long) entries, Long::sum);
    }
  }

  private void flush() {
    if (!waiting.isEmpty()) {
      stored.addAll(sink.store(waiting, values));
    }
    waiting.clear();
    waitingSlots = 0;
  }

  /** Ends the task that {@link #begin} started. */
  public Task end(int row, int rows, boolean toWork) {
    flush();
    stored.addAll(last);
    last.clear();
    ties.flush();
    Task task = new Task(row, rows, false, toWork, List.copyOf(stored));
    stored.clear();
    return task;
  }

  /** Returns a task of its own for a tile without values that fills the work buffer. */
  public Task firstPhaseTask(Tile tile) {
    return new Task(0, 0, false, true, storeAlone(tile));
  }

  /** Stores a tile without values outside any task, and returns its number. */
  public List<Integer> storeAlone(Tile tile) {
    return sink.store(List.of(tile), values);
  }

  /** Returns each panel that this thread has encoded. */
  public List<PanelTally> tallies() {
    return tallies;
  }
}
