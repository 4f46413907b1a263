package org.sparsetune.internal.direct.front;

import static org.sparsetune.internal.order.Ints.NONE;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.direct.factors.Sizes;
import org.sparsetune.internal.direct.kernel.EntryType;
import org.sparsetune.internal.direct.matching.Matching;
import org.sparsetune.internal.direct.symbolic.AssemblyTree;
import org.sparsetune.internal.direct.symbolic.Supernodes;
import org.sparsetune.internal.matrix.SparseRows;
import org.sparsetune.internal.order.EliminationTree;
import org.sparsetune.internal.order.FillOrder;
import org.sparsetune.internal.order.Graph;
import org.sparsetune.internal.order.Ints;
import org.sparsetune.internal.order.Permutation;

/** The order and the fronts for a matrix. It tells what its factors will cost, and holds none. */
public final class FrontPlan {
  /** A pattern is nearly symmetric if mirroring it adds no more than a quarter. */
  private static final double MAX_MIRRORED_RATIO = 1.25;

  /** A weak diagonal entry is anchored by an entry of at least this share of its row's largest. */
  private static final double MIN_ANCHOR = 0.1;

  final SparseRows matrix;
  final Balance balance;
  final String ordering;
  final int[] kept;
  private final int @Nullable [] matchedColumn;
  private final Supernodes supernodes;
  private final int threads;
  private final double flops;
  private final long entries;
  private final long scratchEntries;

  /**
   * What restricts a plan. With either an order or kept unknowns, the diagonal stays too.
   *
   * @param order the order of the unknowns, or null to choose one
   * @param keepsDiagonal forbids moving larger entries to the diagonal beforehand
   * @param kept distinct unknowns that are not eliminated, for their Schur complement; there must
   *     then be no order
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record Terms(@Nullable Permutation order, boolean keepsDiagonal, int... kept) {
    boolean allowsMatching() {
      return order == null && !keepsDiagonal && kept.length == 0;
    }
  }

  /** Orders a matrix with finite values, of which only the sizes count. */
  public FrontPlan(SparseRows a, boolean isSymmetric, Terms terms, int threads) {
    kept = terms.kept;
    matrix = a;
    this.threads = threads;
    balance = Balance.of(kept.length == 0 ? a : withIdentityIn(a, kept), a, isSymmetric, threads);
    Graph graph = Graph.ofSum(a.start(), a.column(), threads);
    int[] weak = balance.weak();
    int[] columns = isSymmetric ? null : Ints.ascending(a.rows());
    if (!isSymmetric && terms.allowsMatching() && needsMatching(graph, weak.length)) {
      Matching matching = balance.matching() != null ? balance.matching() : Matching.of(a);
      graph = Graph.ofSum(a.start(), a.column(), matching.rowOf(), threads);
      columns = matching.columnOf();
      weak = new int[0];
    }
    matchedColumn = columns;
    EliminationTree tree =
        terms.order == null
            ? FillOrder.choose(graph, kept, threads)
            : FillOrder.given(graph, terms.order);
    supernodes = new Supernodes(tree, anchors(weak, tree.permutation()), kept.length, threads);
    int sides = isSymmetric ? 1 : 2;
    ordering = tree.method();
    flops = sides * tree.flops();
    entries = sides * supernodes.storedEntries;
    scratchEntries = sides * supernodes.excessEntries;
  }

  /** Leaves the block that is eliminated, which alone decides the scales. */
  private static SparseRows withIdentityIn(SparseRows a, int[] unknowns) {
    boolean[] isListed = new boolean[a.rows()];
    Arrays.stream(unknowns).forEach(unknown -> isListed[unknown] = true);
    int[] start = new int[a.rows() + 1];
    int[] column = new int[a.column().length + unknowns.length];
    double[] value = new double[column.length];
    for (int row = 0, next = 0; row < a.rows(); start[++row] = next) {
      if (isListed[row]) {
        column[next] = row;
        value[next++] = 1;
      }
      for (int k = a.start()[row]; k < a.start()[row + 1] && !isListed[row]; k++) {
        column[next] = a.column()[k];
        value[next] = a.value()[k];
        next += isListed[a.column()[k]] ? 0 : 1;
      }
    }
    return new SparseRows(start, column, value);
  }

  /** A matching would spoil a symmetric pattern, such as a flow's, in which anchors serve. */
  private boolean needsMatching(Graph mirrored, int weak) {
    int n = matrix.rows();
    boolean isNearlySymmetric = mirrored.start[n] <= MAX_MIRRORED_RATIO * matrix.start()[n];
    return weak > (isNearlySymmetric ? n / 2 : 0);
  }

  /**
   * Gives each unknown with a weak diagonal a neighbour of its own, as early a one as will serve.
   * Without it, the unknown would be delayed through each front up to that neighbour's. Returns the
   * pairs.
   */
  private int[] anchors(int[] weak, Permutation order) {
    boolean[] isTaken = new boolean[matrix.rows()];
    for (int unknown : kept) {
      isTaken[unknown] = true;
    }
    int[] places = Ints.gathered(order.newIndices(), weak);
    Arrays.sort(places);
    int[] unknowns = Ints.gathered(order.oldIndices(), places);
    int[] firstChoice = new int[weak.length];
    new Passes(threads)
        .each(
            weak.length, k -> firstChoice[k] = earliestFreeNeighbour(unknowns[k], order, isTaken));
    Ints pairs = new Ints(2 * weak.length);
    for (int k = 0; k != unknowns.length; k++) {
      int i = unknowns[k];
      int j = isTaken[i] ? NONE : firstChoice[k];
      j = j != NONE && isTaken[j] ? earliestFreeNeighbour(i, order, isTaken) : j;
      if (j != NONE) {
        pairs.add(i);
        pairs.add(j);
        if (balance.isWeak(j)) {
          pairs.add(j);
          pairs.add(i);
        }
        isTaken[i] = true;
        isTaken[j] = true;
      }
    }
    return pairs.toArray();
  }

  private int earliestFreeNeighbour(int row, Permutation order, boolean[] isTaken) {
    double least = MIN_ANCHOR * Sizes.largestInRow(matrix, row, balance.columns());
    int[] column = matrix.column();
    int[] placeOf = order.newIndices();
    int earliest = Integer.MAX_VALUE;
    for (int k = matrix.start()[row], end = matrix.start()[row + 1]; k != end; k++) {
      int j = column[k];
      if (placeOf[j] < earliest
          && j != row
          && !isTaken[j]
          && Math.abs(matrix.value()[k]) * balance.columns()[j] > least) {
        earliest = placeOf[j];
      }
    }
    return earliest == Integer.MAX_VALUE ? NONE : order.oldOf(earliest);
  }

  AssemblyTree assemblyTree() {
    return new AssemblyTree(matrix, matchedColumn, supernodes, threads);
  }

  /** Returns the arithmetic of a real factorisation in which no pivot is delayed. */
  public double flops() {
    return flops;
  }

  /** Returns about the memory of such factors in doubles. */
  public long bytes() {
    return bytes(EntryType.DOUBLE);
  }

  long bytes(EntryType type) {
    return entries * type.bytes;
  }

  /** Returns about the memory that is needed while they are made. */
  public long peakBytes(EntryType type) {
    return (entries + scratchEntries) * type.bytes;
  }
}
