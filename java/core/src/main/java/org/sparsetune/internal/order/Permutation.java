package org.sparsetune.internal.order;

import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.matrix.TwoPassBuilder;

/** A renumbering, in both directions. It is immutable, and its arrays must not be changed. */
public final class Permutation {
  private final int[] oldOfNew;
  private final int[] newOfOld;

  private Permutation(int[] oldOfNew, int[] newOfOld) {
    this.oldOfNew = oldOfNew;
    this.newOfOld = newOfOld;
  }

  /** Takes over a list of the old indices in their new order. */
  public static Permutation ofOldIndices(int[] oldOfNew) {
    return new Permutation(oldOfNew, Ints.numbering(oldOfNew, new int[oldOfNew.length]));
  }

  /** Takes over both directions, each of which must undo the other. */
  public static Permutation of(int[] oldOfNew, int[] newOfOld) {
    return new Permutation(oldOfNew, newOfOld);
  }

  public static Permutation identity(int size) {
    int[] same = Ints.ascending(size);
    return new Permutation(same, same);
  }

  /** Returns whether it was made by {@link #identity}. */
  @SuppressWarnings("ReferenceEquality") // only the identity has one array for both directions
  public boolean isIdentity() {
    return oldOfNew == newOfOld;
  }

  public int size() {
    return oldOfNew.length;
  }

  public int oldOf(int newIndex) {
    return oldOfNew[newIndex];
  }

  public int newOf(int oldIndex) {
    return newOfOld[oldIndex];
  }

  /** Returns {@link #oldOf} as an array, for inner loops. */
  public int[] oldIndices() {
    return oldOfNew;
  }

  /** Returns {@link #newOf} as an array, for inner loops. */
  public int[] newIndices() {
    return newOfOld;
  }

  /** Returns the renumbering by this one and then by the next. */
  public Permutation then(Permutation next) {
    return ofOldIndices(Ints.gathered(oldOfNew, next.oldOfNew));
  }

  /** Follows this order, but moves each block of consecutive indices to where its first one is. */
  public Permutation keepingBlocks(int blockSize) {
    if (blockSize == 1) {
      return this;
    }
    int[] order = new int[size()];
    int count = 0;
    for (int first : oldOfNew) {
      for (int i = 0; first % blockSize == 0 && i < blockSize; i++) {
        order[count++] = first + i;
      }
    }
    return ofOldIndices(order);
  }

  /** Returns the same order for vectors in which each index stands for some consecutive ones. */
  public Permutation widened(int width) {
    if (width == 1) {
      return this;
    }
    int[] order = new int[width * size()];
    for (int i = 0; i < order.length; i++) {
      order[i] = width * oldOfNew[i / width] + i % width;
    }
    return ofOldIndices(order);
  }

  /** Copies a vector from the old numbering to the new. */
  public void toNew(double[] old, double[] renumbered, Vectors vectors) {
    vectors.gather(old, oldOfNew, renumbered);
  }

  /** Copies a vector from the new numbering back to the old. */
  public void toOld(double[] renumbered, double[] old, Vectors vectors) {
    vectors.scatter(1, renumbered, oldOfNew, old);
  }

  /**
   * Returns a square matrix in the new numbering, for the caller to close. Each row keeps the order
   * of its entries.
   */
  public CompressedRows applyTo(Csr matrix, int threads) {
    if (isIdentity()) {
      return matrix.share();
    }
    CsrCells a = new CsrCells(matrix);
    try (TwoPassBuilder builder = new TwoPassBuilder(size(), size())) {
      Partition.of(matrix, threads).each(row -> builder.setLength(newOfOld[row], a.rowLength(row)));
      CsrView target = builder.allocate(a.hasValues, threads);
      new Partition(size(), target::rowStart, threads)
          .run(
              RowPanel::new,
              (from, to, _, panel) -> {
                while (from < to) {
                  from = panel.gather(a, oldOfNew, from, to);
                  panel.relabel(newOfOld);
                  panel.write(target, target.rowStart(panel.first));
                }
              });
      return builder.finishUnsorted();
    }
  }
}
