package org.sparsetune.internal.format.slices;

import java.util.Arrays;
import org.sparsetune.internal.format.csr.CsrStrategy;
import org.sparsetune.internal.format.tile.CountingSort;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.IndexCode;
import org.sparsetune.internal.format.tile.RowPieces;
import org.sparsetune.internal.format.tile.Span;
import org.sparsetune.internal.format.tile.Streams;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.Tile;

/**
 * Deals rows into the three layouts that gather x, so that little padding is needed. The rows'
 * lengths alone settle each tile's order, so each entry is written once, to its final place.
 */
public final class GatheredSlices {
  private static final int HEIGHT = Tile.HEIGHT;

  /** Padding so many slots of eight rows costs less than scattering their sums. */
  private static final int EVEN_PADDING = 6;

  /** From this many steps, a loop for each lane is quicker than one loop for all. */
  private static final int LONG_LANE = 7;

  private final TaskBuilder task;
  private final Target target;
  private final ValueDictionary dictionary;
  private final Streams slices = new Streams();
  private final Streams longRows = new Streams();
  private final CountingSort sort = new CountingSort();
  private final RowPieces whole = new RowPieces();

  // The first piece of each even slice, and its steps. All other pieces are loose.
  private int[] even = {};
  private int[] evenSteps = {};
  private int evenCount;
  private int[] loose = {};
  private int[] looseLength = {};
  private int looseCount;

  // Where the entries of each lane start, and how many they are.
  private final int[] laneStart = new int[HEIGHT];
  private final int[] laneLength = new int[HEIGHT];

  // What is being encoded. The indices of its tiles count from the first row and the origin.
  private Entries entries = new Entries();
  private RowPieces pieces = whole;
  private int origin;
  private int flags;
  private int warm;

  public GatheredSlices(TaskBuilder task) {
    this.task = task;
    target = task.target();
    dictionary = new ValueDictionary(task);
  }

  /**
   * Emits tiles for one or more rows.
   *
   * @param cold whether the span of x is unlikely to be cached when the first tile starts
   */
  public void encode(Entries rows, Span span, int flags, boolean cold) {
    encode(rows, whole.setAll(rows), span, flags, cold);
  }

  void encode(Entries rows, RowPieces listed, Span span, int tileFlags, boolean cold) {
    entries = rows;
    pieces = listed;
    flags = tileFlags;
    // The Java kernel has no narrow indices, and adding an offset would cost it an instruction.
    origin = target.inC() ? span.first() : 0;
    int size = pieces.entries();
    boolean usesEveryLine = size >= span.length() / 4;
    boolean fits = span.length() <= target.caches().l2Bytes() / Double.BYTES;
    warm = cold && usesEveryLine && fits ? span.length() : 0;

    slices.reserve(size + size / 8 + 2 * pieces.count, size + size / 8);
    findEvenSlices();
    writeLoose();
    emit(slices, SliceLayout.SORTED_SLICES);
    writeEven();
    emit(slices, SliceLayout.SLICES);
    emit(longRows, SliceLayout.LONG_ROWS);
  }

  private void findEvenSlices() {
    if (loose.length < pieces.count) {
      loose = new int[pieces.row.length];
      looseLength = new int[loose.length];
      even = new int[loose.length / HEIGHT];
      evenSteps = new int[even.length];
    }
    evenCount = 0;
    looseCount = 0;
    for (int first = 0; first < pieces.count; first += HEIGHT) {
      classify(first, Math.min(HEIGHT, pieces.count - first));
    }
  }

  private void classify(int first, int count) {
    int longest = 0;
    long sum = 0;
    for (int lane = 0; lane < HEIGHT; lane++) {
      if (lane < count) {
        int length = pieces.length(first + lane);
        loose[looseCount + lane] = first + lane;
        looseLength[looseCount + lane] = length;
        longest = Math.max(longest, length);
        sum += length;
      }
    }
    if ((long) longest * HEIGHT - sum <= EVEN_PADDING
        && Tile.isSlice(pieces.row, pieces.count, first)) {
      even[evenCount] = first;
      evenSteps[evenCount++] = longest;
    } else {
      looseCount += count;
    }
  }

  /** Like slices follow each other, so that the CPU predicts the end of each. */
  private void writeEven() {
    int[] order = sort.descending(evenSteps, evenCount);
    for (int i = 0; i < evenCount; i++) {
      writeEven(even[order[i]], evenSteps[order[i]]);
    }
  }

  private void writeEven(int first, int steps) {
    begin(slices, steps, 1);
    slices.addIndex(pieces.row[first] - pieces.row[0]);
    for (int lane = 0; lane < HEIGHT; lane++) {
      laneStart[lane] = pieces.start[first + lane];
      laneLength[lane] = pieces.length(first + lane);
    }
    writeSteps(steps);
  }

  private void writeLoose() {
    int[] order = sort.descending(looseLength, looseCount);
    for (int i = 0; i < looseCount; ) {
      i += writeSorted(order, i, Math.min(HEIGHT, looseCount - i));
    }
  }

  /** Writes some loose pieces as a slice, or the first of them alone, and returns how many. */
  private int writeSorted(int[] order, int first, int used) {
    int steps = 0;
    long sum = 0;
    for (int lane = 0; lane < HEIGHT; lane++) {
      laneLength[lane] = lane < used ? looseLength[order[first + lane]] : 0;
      steps = Math.max(steps, laneLength[lane]);
      sum += laneLength[lane];
    }
    if ((long) steps * HEIGHT - sum > 3 * Costs.ROW_REDUCTION + steps / 4.0
        || (steps >= CountingSort.LONGEST && !target.ordered())) {
      writeLongRow(loose[order[first]]);
      return 1;
    }
    begin(slices, steps, HEIGHT);
    for (int lane = 0; lane < HEIGHT; lane++) {
      int piece = loose[order[lane < used ? first + lane : first]];
      slices.addIndex(pieces.row[piece] - pieces.row[0]);
      laneStart[lane] = pieces.start[piece];
    }
    writeSteps(steps);
    return used;
  }

  private static void begin(Streams to, int steps, int namedRows) {
    to.reserve(1 + namedRows + steps * HEIGHT, steps * HEIGHT);
    to.addIndex(steps);
    to.count++;
  }

  private void writeSteps(int steps) {
    int full = steps;
    for (int lane = 0; lane < HEIGHT; lane++) {
      full = Math.min(full, laneLength[lane]);
      slices.entries += laneLength[lane];
    }
    if (full >= LONG_LANE) {
      for (int lane = 0; lane < HEIGHT; lane++) {
        writeLane(laneStart[lane], full, slices.indexSize + lane, slices.slots + lane);
      }
    } else {
      writeShortLanes(full * HEIGHT);
    }
    slices.indexSize += full * HEIGHT;
    slices.slots += full * HEIGHT;
    for (int step = full; step < steps; step++) {
      writePaddedStep(step);
    }
  }

  private void writeLane(int from, int steps, int at, int slot) {
    int[] column = entries.column;
    int[] source = entries.source;
    int[] index = slices.index;
    int[] sources = slices.sources;
    for (int step = 0, first = origin; step < steps; step++) {
      index[at + step * HEIGHT] = column[from + step] - first;
      sources[slot + step * HEIGHT] = source[from + step];
    }
  }

  private void writeShortLanes(int slots) {
    int[] column = entries.column;
    int[] source = entries.source;
    int[] index = slices.index;
    int[] sources = slices.sources;
    for (int i = 0, at = slices.indexSize, slot = slices.slots, first = origin; i < slots; i++) {
      int k = laneStart[i % HEIGHT] + i / HEIGHT;
      index[at + i] = column[k] - first;
      sources[slot + i] = source[k];
    }
  }

  /** Padding repeats the lane's last column, and so reads x where it is surely cached. */
  private void writePaddedStep(int step) {
    for (int lane = 0; lane < HEIGHT; lane++) {
      // Each mask is all ones or none, so that there is no branch to mispredict.
      int last = laneLength[lane] - 1;
      int isEmpty = last >> 31;
      int isPadding = (last - step) >> 31;
      int k = (laneStart[lane] + Math.min(step, last)) & ~isEmpty;
      slices.index[slices.indexSize + lane] = (entries.column[k] - origin) & ~isEmpty;
      slices.sources[slices.slots + lane] = entries.source[k] | isPadding;
    }
    slices.indexSize += HEIGHT;
    slices.slots += HEIGHT;
  }

  private void writeLongRow(int piece) {
    if (target.ordered()) {
      // Such a target's pieces are whole rows.
      int r = Arrays.binarySearch(entries.row, 0, entries.rows, pieces.row[piece]);
      task.emit(CsrStrategy.PLAIN.tile(entries, r, r + 1, flags));
      return;
    }
    int length = pieces.length(piece);
    int slots = Math.ceilDiv(length, HEIGHT) * HEIGHT;
    begin(longRows, slots / HEIGHT, 1);
    longRows.addIndex(pieces.row[piece] - pieces.row[0]);
    System.arraycopy(entries.source, pieces.start[piece], longRows.sources, longRows.slots, length);
    longRows.slots += length;
    longRows.addPadding(slots - length);

    int[] index = longRows.index;
    int at = longRows.indexSize;
    for (int k = 0, from = pieces.start[piece]; k < length; k++) {
      index[at + k] = entries.column[from + k] - origin;
    }
    Arrays.fill(index, at + length, at + slots, index[at + length - 1]);
    longRows.indexSize += slots;
    longRows.entries += length;
  }

  private void emit(Streams streams, SliceLayout layout) {
    if (streams.count == 0) {
      return;
    }
    if (dictionary.build(streams)) {
      int steps = streams.slots / HEIGHT;
      streams.reserve(steps + streams.count, 0);
      streams.codes = streams.indexSize;
      dictionary.replaceValues(streams);
      if (!target.inC() || !ConstantCode.append(streams, layout, dictionary.codes(), task)) {
        System.arraycopy(dictionary.codes(), 0, streams.index, streams.codes, steps);
        streams.indexSize += steps;
      }
    }
    task.emit(
        streams.take(
            layout, IndexCode.U16, flags | task.streamFlags(), pieces.row[0], origin, warm, 0));
    warm = 0;
  }
}
