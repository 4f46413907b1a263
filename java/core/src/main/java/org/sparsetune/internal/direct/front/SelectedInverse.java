package org.sparsetune.internal.direct.front;

import static org.sparsetune.internal.order.Ints.NONE;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.Stream;
import org.sparsetune.internal.direct.kernel.Region;
import org.sparsetune.internal.direct.kernel.Trapezoid;
import org.sparsetune.internal.direct.symbolic.AssemblyTree;
import org.sparsetune.internal.runtime.Interruption;
import org.sparsetune.internal.runtime.TaskTree.Member;

/**
 * The inverse's entries in each front, from the root down, as Takahashi, Fagan and Chen (1973) find
 * them. The parent knows those outside the pivots' rows and columns, and substitutions with the
 * front's own factors give the others, in twice the factorisation's arithmetic. Side 0 holds the
 * inverse, and side 1 its transpose. Hermitian fronts hold the conjugate.
 */
final class SelectedInverse {
  /** Arrays of up to 2 to this power entries are used again, while they are in the cache. */
  private static final int MAX_REUSED_POWER = 17;

  /**
   * What a front leaves for its children. Its rows are in their assembled order.
   *
   * @param columnAt for each side and each of the first assembled places, its column
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Finished(InverseBlock[] sides, int[][] columnAt) {
    static final Finished NOTHING = new Finished(new InverseBlock[0], new int[0][]);

    int column(int side, int place) {
      return place < columnAt[side].length ? columnAt[side][place] : place;
    }
  }

  private final FrontTree factors;
  private final AssemblyTree tree;
  private final int planes;
  private final Finished[] finished;
  private final AtomicIntegerArray servedChildren;
  private final double[] diagonal;
  private final List<Spares> spares;
  private final Thread caller = Thread.currentThread();

  private SelectedInverse(FrontTree factors) {
    this.factors = factors;
    tree = factors.tree;
    planes = factors.type.planes;
    finished = new Finished[factors.fronts.length];
    servedChildren = new AtomicIntegerArray(finished.length);
    diagonal = new double[factors.unknowns * planes];
    spares = Stream.generate(Spares::new).limit(tree.tasks.threads).toList();
  }

  /** Returns the diagonal for the scaled matrix, in the new numbering. */
  static double[] diagonal(FrontTree factors) {
    SelectedInverse inverse = new SelectedInverse(factors);
    factors.tree.tasks.tree.downward(inverse::runTask, factors.tree.tasks.threads);
    return inverse.diagonal;
  }

  private void runTask(int task, Member member) {
    for (int index = tree.tasks.first[task + 1] - 1; index >= tree.tasks.first[task]; index--) {
      invert(index, member);
      int parent = tree.fronts.parent[index];
      if (parent != NONE && servedChildren.incrementAndGet(parent) == childCount(parent)) {
        release(parent, member);
      }
      if (childCount(index) == 0) {
        release(index, member);
      }
    }
  }

  private int childCount(int index) {
    return tree.children.start[index + 1] - tree.children.start[index];
  }

  private void release(int index, Member member) {
    for (InverseBlock block : finished[index].sides) {
      for (double[] group : block.groups) {
        spares.get(member.number()).give(group);
      }
    }
    finished[index] = Finished.NOTHING;
  }

  private void invert(int index, Member member) {
    Front front = factors.fronts[index];
    int sides = tree.sides;
    InverseBlock[] z = new InverseBlock[sides];
    Arrays.setAll(z, _ -> new InverseBlock(front, spares.get(member.number())::take));
    int pivotGroups = z[0].pivotGroups;
    int tailGroups = z[0].groups.length - pivotGroups;
    forEach(
        member,
        front,
        tailGroups,
        (side, k, number) -> solveTailColumns(index, z[side], side, pivotGroups + k, number));
    forEach(
        member,
        front,
        pivotGroups,
        (side, k, number) -> solvePivotColumns(front, z, side, k, number));
    forEach(
        member,
        front,
        pivotGroups,
        (side, k, _) -> z[side].mirror(k, z[sides - 1 - side], 0, z[side].first(k)));
    Finished own = inAssembledOrder(front, z);
    finished[index] = own;
    for (int j = front.inherited; j < front.width; j++) {
      int unknown = tree.fronts.first[index] + j - front.inherited;
      for (int plane = 0; plane < planes; plane++) {
        diagonal[unknown * planes + plane] = z[0].get(j, own.column(0, j), plane);
      }
    }
  }

  /** Works on one group of columns of one side. */
  @FunctionalInterface
  private interface GroupJob {
    void run(int side, int group, int member);
  }

  private void forEach(Member member, Front front, int groups, GroupJob job) {
    Interruption.check(caller);
    if (front.size > Tiling.ROWS) {
      member.forEach(groups * tree.sides, (k, number) -> job.run(k / groups, k % groups, number));
      return;
    }
    for (int k = 0; k < groups * tree.sides; k++) {
      job.run(k / groups, k % groups, member.number());
    }
  }

  private void solveTailColumns(int index, InverseBlock z, int side, int group, int member) {
    Front front = factors.fronts[index];
    Finished parent = finished[tree.fronts.parent[index]];
    InverseBlock known = parent.sides[side];
    double[] w = z.groups[group];
    int lanes = z.lanes(group);
    int step = z.step(group);
    int[] places = front.placesInParent;
    int first = z.first(group) - front.eliminated;
    int count = z.end(group) - z.first(group);
    Arrays.fill(w, 0, (count < lanes ? front.size : front.eliminated) * step, 0);
    Arrays.fill(w, front.size * step, Trapezoid.stripEnd(front.size) * step, 0);
    for (int lane = 0, run; lane < count; lane += run) {
      int column = parent.column(side, places[first + lane]);
      int source = known.groupOf(column);
      int most = Math.min(count - lane, known.end(source) - column);
      run = 1;
      while (run < most && parent.column(side, places[first + lane + run]) == column + run) {
        run++;
      }
      for (int plane = 0; plane < planes; plane++) {
        int from = plane * known.lanes(source) + column - known.first(source);
        copyRun(
            known,
            source,
            from,
            places,
            w,
            front.eliminated * step + plane * lanes + lane,
            step,
            run);
      }
    }
    Region whole = new Region(0, front.size, 0, front.eliminated);
    factors.kernels[member].backward(front.side(tree.sides - 1 - side), whole, w, lanes);
  }

  /** Copies neighbouring columns of a parent's group, in a child's rows. */
  private static void copyRun(
      InverseBlock known,
      int group,
      int lane,
      int[] rows,
      double[] w,
      int to,
      int toStep,
      int run) {
    double[] source = known.groups[group];
    int step = known.step(group);
    for (int i = 0; i < rows.length; i++) {
      System.arraycopy(source, rows[i] * step + lane, w, to + i * toStep, run);
    }
  }

  /** Finds a group of pivot columns from its diagonal down. */
  private void solvePivotColumns(Front front, InverseBlock[] z, int side, int group, int member) {
    int other = tree.sides - 1 - side;
    double[] w = z[side].groups[group];
    int lanes = z[side].lanes(group);
    int first = z[side].first(group);
    int pivots = front.eliminated;
    Arrays.fill(w, 0, Trapezoid.stripEnd(front.size) * lanes * planes, 0);
    for (int j = first; j < z[side].end(group); j++) {
      w[j * lanes * planes + j - first] = 1;
    }
    factors.kernels[member].forward(
        front.side(side), new Region(first, pivots, first, pivots), w, lanes);
    front.applySigns(w, lanes, tree.sides == 1);
    z[side].mirror(group, z[other], pivots, front.size);
    factors.kernels[member].backward(
        front.side(other), new Region(first, front.size, first, pivots), w, lanes);
  }

  private Finished inAssembledOrder(Front front, InverseBlock[] z) {
    int[][] columnAt = new int[tree.sides][front.order == null ? 0 : front.width];
    double[] scratch = new double[columnAt[0].length * Lanes.MAX * planes];
    for (int side = 0; side < tree.sides; side++) {
      for (int j = 0; j < columnAt[side].length; j++) {
        columnAt[side][front.assembledPlace(side, j)] = j;
      }
      for (int group = 0; group < z[side].groups.length; group++) {
        front.unpivot(tree.sides - 1 - side, z[side].groups[group], z[side].lanes(group), scratch);
      }
    }
    for (int k = 0; front.rotations != null && k < front.rotations.count(); k++) {
      z[0].rotateBack(front.rotations.get(k));
    }
    return new Finished(z, columnAt);
  }

  /** One thread's unused arrays, by the power of two that is their length. */
  private static final class Spares {
    private final List<ArrayDeque<double[]>> byPower =
        Stream.generate(ArrayDeque<double[]>::new).limit(MAX_REUSED_POWER + 1).toList();

    double[] take(int length) {
      int power = Integer.SIZE - Integer.numberOfLeadingZeros(length - 1);
      if (power > MAX_REUSED_POWER) {
        return new double[length];
      }
      double[] spare = byPower.get(power).poll();
      return spare != null ? spare : new double[1 << power];
    }

    void give(double[] array) {
      if (array.length <= 1 << MAX_REUSED_POWER) {
        byPower.get(Integer.numberOfTrailingZeros(array.length)).push(array);
      }
    }
  }
}
