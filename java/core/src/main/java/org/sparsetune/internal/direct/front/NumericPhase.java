package org.sparsetune.internal.direct.front;

import static org.sparsetune.internal.direct.symbolic.AssemblyTree.INTS_PER_ENTRY;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.sparsetune.internal.direct.factors.SquareMatrix;
import org.sparsetune.internal.direct.kernel.EntryType;
import org.sparsetune.internal.direct.kernel.FrontKernels;
import org.sparsetune.internal.direct.kernel.PivotBlock;
import org.sparsetune.internal.direct.kernel.Pivots;
import org.sparsetune.internal.direct.kernel.Region;
import org.sparsetune.internal.direct.kernel.Trapezoid;
import org.sparsetune.internal.direct.symbolic.AssemblyTree;
import org.sparsetune.internal.runtime.TaskTree.Member;

/**
 * One numeric factorisation, from the leaves up. A front's pivot columns are assembled and
 * eliminated where they stay. Its contribution is then written tile by tile, and the children's are
 * added while a tile is in the cache, so that it is never cleared or copied.
 */
final class NumericPhase {
  /** The part of a front that goes to its parent, for each side, and the memory that it borrows. */
  private record Contribution(
      Trapezoid lower, Trapezoid upper, FrontPool pool, long address, long length) {}

  /** A loop this short is compiled once, and not also while it runs. */
  private static final int BATCH = 64;

  private final double[][] batches;
  private final AssemblyTree tree;
  private final Front[] fronts;
  private final FrontMemory memory;
  private final FrontKernels[] kernels;
  private final SquareMatrix matrix;
  private final EntryType type;
  private final double[][] scales;
  private final WorkMeter meter;
  private final boolean isStrict;
  private final Contribution[] contributions;
  private final int[] childStart;
  private final int[] children;
  private final int firstKept;

  /** Takes each side's scales in the new numbering. */
  NumericPhase(
      FrontTree factors,
      FrontMemory memory,
      SquareMatrix matrix,
      double[][] scales,
      WorkMeter meter,
      boolean isStrict) {
    this.isStrict = isStrict;
    tree = factors.tree;
    firstKept = factors.unknowns - factors.kept;
    fronts = factors.fronts;
    kernels = factors.kernels;
    batches = new double[kernels.length][BATCH];
    this.memory = memory;
    this.matrix = matrix;
    type = factors.type;
    this.scales = scales;
    this.meter = meter;
    contributions = new Contribution[fronts.length];
    childStart = tree.children.start;
    children = tree.children.members;
  }

  void run() {
    tree.tasks.tree.upward(this::runTask, tree.tasks.threads);
  }

  private void runTask(int task, Member member) {
    int end = tree.tasks.first[task + 1];
    FrontMemory.Stretch stretch = memory.stretch(task);
    for (int index = tree.tasks.first[task]; index < end; index++) {
      meter.checkInterrupt();
      shape(index, stretch);
      assemble(index, member);
      if (tree.fronts.first[index] < firstKept) {
        eliminate(fronts[index], member);
      }
      contribute(index, tree.fronts.parent[index] < end, member);
    }
    stretch.finish();
  }

  private void shape(int index, FrontMemory.Stretch stretch) {
    Front front = fronts[index];
    front.inherited = 0;
    for (int k = childStart[index]; k < childStart[index + 1]; k++) {
      front.inherited += fronts[children[k]].width - fronts[children[k]].eliminated;
    }
    for (int k = childStart[index], delayed = 0; k < childStart[index + 1]; k++) {
      delayed += place(children[k], delayed, front.inherited);
    }
    front.width = front.inherited + tree.fronts.pivots(index);
    front.size = front.inherited + tree.rows[index].length;
    front.pivots =
        front.pivots.count == front.width ? front.pivots : new Pivots(front.width, type.planes);
    front.order = null;
    front.rotations = null;
    long length = Trapezoid.length(front.size, front.width);
    front.lower = new Trapezoid(stretch.take(0, index, length), type, 0, front.width);
    front.upper =
        tree.sides == 1
            ? front.lower
            : new Trapezoid(stretch.take(1, index, length), type, 0, front.width);
  }

  /** Finds the places of a child's rows, and returns how many pivots it delayed. */
  private int place(int index, int firstDelayed, int inherited) {
    Front child = fronts[index];
    int[] planned = tree.placesInParent[index];
    int delayed = child.width - child.eliminated;
    child.placesInParent = inherited == 0 ? planned : new int[child.tail()];
    for (int i = 0; inherited > 0 && i < child.tail(); i++) {
      child.placesInParent[i] = i < delayed ? firstDelayed + i : inherited + planned[i - delayed];
    }
    return delayed;
  }

  private void assemble(int index, Member member) {
    Front front = fronts[index];
    member.forEach(
        Math.ceilDiv(front.size, Tiling.ROWS),
        (k, number) -> {
          int top = k * Tiling.ROWS;
          Region rows = new Region(top, Math.min(top + Tiling.ROWS, front.size), 0, front.width);
          for (int side = 0; side < tree.sides; side++) {
            front.side(side).clear(top, rows.rowTo());
            addChildren(index, side, front.side(side), rows, kernels[number]);
          }
        });
    for (int side = 0; side < tree.sides; side++) {
      for (int plane = 0; plane < type.planes; plane++) {
        addEntries(index, side, plane, batches[member.number()]);
      }
    }
  }

  private void addEntries(int index, int side, int plane, double[] batch) {
    double[] values = matrix.part(plane).value();
    // A single side is read from the rows of the upper triangle.
    int sign = type.mirror(plane);
    int[] entries = tree.entries[side][index];
    for (int from = 0; from < entries.length; from += BATCH * INTS_PER_ENTRY) {
      int count = Math.min(BATCH, (entries.length - from) / INTS_PER_ENTRY);
      // The values lie far apart, and a loop that only loads them waits for many at once.
      for (int i = 0; i != count; i++) {
        batch[i] = sign * values[entries[from + i * INTS_PER_ENTRY]];
      }
      addBatch(index, side, plane, from, count, batch);
    }
  }

  private void addBatch(int index, int side, int plane, int from, int count, double[] batch) {
    Trapezoid target = fronts[index].side(side);
    int shift = fronts[index].inherited;
    int[] entries = tree.entries[side][index];
    int[] rows = tree.rows[index];
    int first = tree.fronts.first[index];
    double[] down = scales[side];
    double[] across = scales[tree.sides - 1 - side];
    for (int i = 0, k = from; i != count; i++, k += INTS_PER_ENTRY) {
      int row = entries[k + 1];
      int column = entries[k + 2];
      target.add(
          shift + row, shift + column, plane, batch[i] * down[rows[row]] * across[first + column]);
    }
  }

  /** Adds what the children contribute to a region of their parent. */
  private void addChildren(
      int index, int side, Trapezoid target, Region region, FrontKernels kernel) {
    for (int k = childStart[index]; k < childStart[index + 1]; k++) {
      Front child = fronts[children[k]];
      int top = firstRowFrom(child, region.rowFrom());
      int bottom = firstRowFrom(child, region.rowTo());
      int left = firstRowFrom(child, region.columnFrom());
      int right = Math.min(bottom, firstRowFrom(child, region.columnTo()));
      if (top < bottom && left < Math.min(right, child.width)) {
        Region delayed = new Region(top, bottom, left, Math.min(right, child.width));
        kernel.extendAdd(target, child.side(side), delayed, child.placesInParent, child.eliminated);
      }
      if (top < bottom && Math.max(left, child.width) < right) {
        Contribution part = contributions[children[k]];
        Region rest = new Region(top, bottom, Math.max(left, child.width), right);
        Trapezoid source = side == 0 ? part.lower : part.upper;
        kernel.extendAdd(target, source, rest, child.placesInParent, child.eliminated);
      }
    }
  }

  /** Returns a child's first row that lies at or after a place in its parent. */
  private static int firstRowFrom(Front child, int place) {
    int[] places = child.placesInParent;
    if (places.length == 0 || place > places[places.length - 1]) {
      return child.size;
    }
    int found = place <= places[0] ? 0 : Arrays.binarySearch(places, place);
    return child.eliminated + (found >= 0 ? found : -found - 1);
  }

  private void eliminate(Front front, Member member) {
    int span = Math.min(front.width, FrontElimination.MAX_COLUMNS);
    long length = (long) Trapezoid.stripEnd(front.size) * span * tree.sides;
    FrontPool pool = memory.scratch(member.number(), length);
    long address = pool.borrow(length);
    MemorySegment backup = pool.memory(address, length);
    PivotBlock block = new PivotBlock(front.lower, front.upper, front.pivots, backup, span);
    front.eliminated = new FrontElimination(front, block, kernels, member, meter, isStrict).run();
    pool.give(address, length);
  }

  private void contribute(int index, boolean staysInTask, Member member) {
    Front front = fronts[index];
    if (front.size > front.width) {
      int origin = Trapezoid.stripStart(front.width);
      int rows = front.size - origin;
      long length = Trapezoid.length(rows, rows);
      long total = length * tree.sides;
      FrontPool pool = staysInTask ? memory.scratch(member.number(), total) : memory.shared;
      long address = pool.borrow(total);
      Trapezoid lower = new Trapezoid(pool.memory(address, length), type, origin, rows);
      Trapezoid upper =
          tree.sides == 1
              ? lower
              : new Trapezoid(pool.memory(address + length, length), type, origin, rows);
      contributions[index] = new Contribution(lower, upper, pool, address, total);
      Tiling.forEach(
          member,
          kernels.length,
          new Region(origin, front.size, front.width, front.size),
          (tile, number) -> contributeTile(index, tile, kernels[number]));
    }
    for (int k = childStart[index]; k < childStart[index + 1]; k++) {
      if (fronts[children[k]].size > fronts[children[k]].width) {
        Contribution used = contributions[children[k]];
        used.pool.give(used.address, used.length);
      }
    }
  }

  private void contributeTile(int index, Region tile, FrontKernels kernel) {
    Front front = fronts[index];
    for (int side = 0; side < tree.sides; side++) {
      Trapezoid target = side == 0 ? contributions[index].lower : contributions[index].upper;
      Trapezoid own = front.side(side);
      kernel.update(
          target, tile, own, front.side(1 - side), front.pivots, 0, front.eliminated, true);
      addChildren(index, side, target, tile, kernel);
    }
    meter.add(tile, front.eliminated);
  }
}
