package org.sparsetune.internal.direct.front;

import java.util.Arrays;
import org.sparsetune.internal.direct.kernel.EntryType;
import org.sparsetune.internal.direct.kernel.FrontKernels;
import org.sparsetune.internal.direct.kernel.Trapezoid;
import org.sparsetune.internal.direct.symbolic.AssemblyTree;
import org.sparsetune.internal.exec.Kernels;
import org.sparsetune.internal.order.Ints;

/** The fronts of an assembly tree, their totals, and a kernel for each thread that walks them. */
final class FrontTree {
  final AssemblyTree tree;
  final Front[] fronts;
  final FrontKernels[] kernels;
  final int unknowns;

  /** So many unknowns come last, and are not eliminated. */
  final int kept;

  // These hold for the last factorisation.
  EntryType type = EntryType.DOUBLE;
  int largestFront;
  int tailRows;
  long entries;
  long storedEntries;
  double flops;
  long delayedPivots;

  FrontTree(AssemblyTree tree, int kept, Kernels backend) {
    this.kept = kept;
    this.tree = tree;
    fronts = new Front[tree.fronts.count()];
    Arrays.setAll(fronts, _ -> new Front());
    kernels = new FrontKernels[tree.tasks.threads];
    Arrays.setAll(kernels, _ -> FrontKernels.of(backend));
    unknowns = tree.fronts.order.size();
  }

  /** Returns the arithmetic that a front takes on one side. */
  static double flops(double size, double pivots) {
    return sumOfSquares(size) - sumOfSquares(size - pivots);
  }

  private static double sumOfSquares(double last) {
    return last * (last + 1) * (2 * last + 1) / 6;
  }

  /** Numbers the pivots, and stacks the rows that wait for a parent, apart for each task. */
  void takeStock() {
    largestFront = 0;
    tailRows = 0;
    entries = 0;
    storedEntries = 0;
    flops = 0;
    delayedPivots = 0;
    for (int task = 0, pivots = 0; task < tree.tasks.count(); task++) {
      int first = tree.tasks.first[task];
      for (int index = first, top = tailRows; index < tree.tasks.first[task + 1]; index++) {
        Front front = fronts[index];
        for (int k = tree.children.start[index]; k < tree.children.start[index + 1]; k++) {
          int child = tree.children.members[k];
          top -= child >= first ? fronts[child].tail() : 0;
        }
        front.firstPivot = pivots;
        front.tailStart = top;
        pivots += front.eliminated;
        top += front.tail();
        tailRows = Math.max(tailRows, top);
        count(front);
      }
    }
  }

  private void count(Front front) {
    long pivots = front.eliminated;
    largestFront = Math.max(largestFront, front.size);
    entries += tree.sides * (pivots * front.size - pivots * (pivots + 1) / 2) + pivots;
    storedEntries += tree.sides * Trapezoid.length(front.size, front.width);
    flops += tree.sides * type.flops() * flops(front.size, front.eliminated);
    delayedPivots += front.width - front.eliminated;
  }

  /** Returns the unknown of the matrix whose column each pivot lies in. */
  int[] pivotColumns() {
    int side = tree.sides - 1;
    int[] columns = new int[unknowns];
    int[][] assembled = new int[fronts.length][];
    Arrays.setAll(assembled, index -> new int[fronts[index].width]);
    for (int index = 0; index < fronts.length; index++) {
      Front front = fronts[index];
      int[] own = assembled[index];
      for (int j = front.inherited; j < front.width; j++) {
        own[j] = tree.order[side].oldOf(tree.fronts.first[index] + j - front.inherited);
      }
      for (int j = 0; j < front.width; j++) {
        int unknown = own[front.assembledPlace(side, j)];
        if (j < front.eliminated) {
          columns[front.firstPivot + j] = unknown;
        } else if (tree.fronts.parent[index] != Ints.NONE) {
          assembled[tree.fronts.parent[index]][front.placesInParent[j - front.eliminated]] =
              unknown;
        }
      }
    }
    return columns;
  }
}
