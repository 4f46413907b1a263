package org.sparsetune.internal.order;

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
    int[] newOfOld = new int[oldOfNew.length];
    for (int i = 0; i < oldOfNew.length; i++) {
      newOfOld[oldOfNew[i]] = i;
    }
    return new Permutation(oldOfNew, newOfOld);
  }

  /** Takes over a list of the new index of each old one. */
  public static Permutation ofNewIndices(int[] newOfOld) {
    return ofOldIndices(newOfOld).inverse();
  }

  public static Permutation identity(int size) {
    int[] same = new int[size];
    for (int i = 0; i < size; i++) {
      same[i] = i;
    }
    return new Permutation(same, same);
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

  public Permutation inverse() {
    return new Permutation(newOfOld, oldOfNew);
  }

  /** Returns the renumbering by this one and then by the next. */
  public Permutation then(Permutation next) {
    int[] both = new int[size()];
    for (int i = 0; i < both.length; i++) {
      both[i] = oldOfNew[next.oldOfNew[i]];
    }
    return ofOldIndices(both);
  }
}
