package org.sparsetune.internal.order;

/**
 * Items sorted by group. Group g has the {@link #members} from {@code start[g]} up to {@code
 * start[g + 1]}, in ascending order.
 */
public final class Groups {
  /** Each item's group, or {@link Ints#NONE} if it is in none. */
  public final int[] groupOf;

  public final int[] start;
  public final int[] members;

  public Groups(int[] groupOf, int count) {
    this.groupOf = groupOf;
    start = new int[count + 1];
    countMembers();
    Ints.accumulate(start);
    members = new int[start[count]];
    listMembers(start.clone());
  }

  private void countMembers() {
    for (int item = 0; item != groupOf.length; item++) {
      start[groupOf[item] + 1]++;
    }
    start[0] = 0;
  }

  private void listMembers(int[] next) {
    for (int item = 0; item != groupOf.length; item++) {
      if (groupOf[item] != Ints.NONE) {
        members[next[groupOf[item]]++] = item;
      }
    }
  }

  public int count() {
    return start.length - 1;
  }

  public int size(int group) {
    return start[group + 1] - start[group];
  }
}
