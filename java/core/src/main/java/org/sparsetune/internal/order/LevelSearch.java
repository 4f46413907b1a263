package org.sparsetune.internal.order;

import org.sparsetune.internal.runtime.Visitor;

/** The state of a breadth-first search. Its user says which neighbours a node reaches. */
public final class LevelSearch {
  /** The nodes in the order in which they were reached. */
  private final int[] queue;

  private final int[] levels;
  private int reached;
  private int visited;
  private int level;

  public LevelSearch(int nodes) {
    queue = new int[nodes];
    levels = new int[nodes];
  }

  /** Puts a node in the next level, unless it was reached before. Returns the node's level. */
  public int reach(int node) {
    if (levels[node] == 0) {
      levels[node] = level + 1;
      queue[reached++] = node;
    }
    return levels[node];
  }

  /** Returns a node's level, counted from 1, or 0 if it has not been reached. */
  public int levelOf(int node) {
    return levels[node];
  }

  /** Returns the level that is being visited, or was last. */
  public int level() {
    return level;
  }

  public int reached() {
    return reached;
  }

  public int visited() {
    return visited;
  }

  /** Returns the node that was reached after so many others. */
  public int node(int place) {
    return queue[place];
  }

  /** Returns whether all nodes that were reached have been visited. */
  public boolean isDone() {
    return visited == reached;
  }

  /** Visits the nodes of the next level in the order in which they were reached. */
  public void visitLevel(Visitor visitor) {
    level++;
    for (int end = reached; visited < end; visited++) {
      visitor.visit(queue[visited]);
    }
  }
}
