package org.sparsetune.internal.order;

import static org.sparsetune.internal.order.Ints.NONE;

import java.util.Arrays;
import org.sparsetune.internal.runtime.Interruption;

/**
 * The lightest set of a band's nodes that separates its source from its sink, found as a maximum
 * flow. Each node has an entrance and an exit, and carries at most its weight between them.
 *
 * <p>A search starts at one node of the source, and goes on from whichever exit is nearest to the
 * sink. All that a failed search has met stays out of later ones, and is in the end the source's
 * side of the cut.
 */
final class VertexCut {
  /** On a graph without small separators the flow could take quadratic time, so it gives up. */
  private static final int MAX_PASSES = 60;

  /** The distance of what cannot reach the sink, or only in so many steps. */
  private static final int FAR = 127;

  private static final int CUT_OFF = Integer.MAX_VALUE;

  private final Band band;
  private final int[] start;
  private final int[] neighbours;
  private final int[] flags;

  /** About how many steps each exit is from the sink. */
  private final int[] distance;

  /** How much more each node can carry. */
  private final int[] room;

  /** The flows into each node, as linked lists of their origins and amounts. */
  private final int[] firstInflow;

  private final Ints nextInflow;
  private final Ints origin;
  private final Ints amount;

  /** The last search that met each entrance and exit, or {@link #CUT_OFF}. */
  private final int[] entranceMet;

  private final int[] exitMet;
  private int search;

  /** The node from whose exit an entrance was reached, and from whose entrance an exit was. */
  private final int[] beforeEntrance;

  private final int[] beforeExit;

  /** The entrances and exits that the search has met. */
  private final int[] entrances;

  private final int[] exits;
  private int entranceCount;
  private int exitCount;

  /** A stack of exits to go on from for each distance. */
  private final int[] topAtDistance;

  private final int[] beneath;

  /** For each exit on a stack, the place in its list from which to go on. */
  private final int[] resumeAt;

  private int nearest;
  private int farthest;
  private long work;

  VertexCut(Band band) {
    this.band = band;
    int n = band.size();
    start = band.start;
    neighbours = band.neighbours;
    flags = band.flags;
    distance = new int[n];
    room = band.weights.clone();
    firstInflow = Ints.filled(n, NONE);
    nextInflow = new Ints(n);
    origin = new Ints(n);
    amount = new Ints(n);
    entranceMet = new int[n];
    exitMet = new int[n];
    beforeEntrance = new int[n];
    beforeExit = new int[n];
    entrances = new int[n];
    exits = new int[n];
    topAtDistance = Ints.filled(FAR + 1, NONE);
    beneath = new int[n];
    resumeAt = new int[n];
    for (int node = 0; node < n; node++) {
      distance[node] =
          (flags[node] & Band.AT_SINK) != 0 ? 0 : band.depth + 1 - band.layers.items[node];
      // The source feeds these directly, so no path needs to come back to them.
      entranceMet[node] = (flags[node] & Band.AT_SOURCE) == 0 ? 0 : CUT_OFF;
    }
  }

  /** Returns false if it gave up. */
  boolean find(Thread caller) {
    long detours = 0;
    long maxWork = (long) MAX_PASSES * start[room.length];
    for (int node = 0; node < room.length; node++) {
      while ((flags[node] & Band.AT_SOURCE) != 0 && room[node] > 0 && exitMet[node] != CUT_OFF) {
        Interruption.check(caller);
        if (work > maxWork) {
          return false;
        }
        long before = work;
        int end = searchFrom(node);
        if (end == NONE) {
          cutOff();
        } else {
          augment(node, end);
          detours += work - before;
          if (detours > start[room.length]) {
            detours = 0;
            measureDistances();
          }
        }
      }
    }
    return true;
  }

  byte side(int node) {
    if (exitMet[node] == CUT_OFF) {
      return (byte) band.sourceSide;
    }
    return entranceMet[node] == CUT_OFF ? Separator.BETWEEN : (byte) (1 - band.sourceSide);
  }

  /** Returns a node of the sink whose exit can be reached, or NONE. */
  private int searchFrom(int source) {
    search++;
    entranceCount = 0;
    exitCount = 0;
    Arrays.fill(topAtDistance, 0, farthest + 1, NONE);
    nearest = FAR;
    farthest = 0;
    reachExit(source, source);
    while (nearest <= farthest) {
      int node = topAtDistance[nearest];
      if (node == NONE) {
        nearest++;
      } else if ((flags[node] & Band.AT_SINK) != 0) {
        return node;
      } else {
        topAtDistance[nearest] = beneath[node];
        leave(node);
      }
    }
    return NONE;
  }

  /** Follows an exit's edges, and puts it back as soon as one has led nearer to the sink. */
  private void leave(int node) {
    int[] met = entranceMet;
    int current = search;
    int own = nearest;
    int k = resumeAt[node];
    int end = start[node + 1];
    while (k != end && nearest >= own) {
      int other = neighbours[k++];
      if (met[other] < current && other != node) {
        reachEntrance(other, node);
      }
    }
    work += k - resumeAt[node];
    if (k != end) {
      push(node, k);
    } else if (met[node] < current && room[node] < band.weights[node]) {
      reachEntrance(node, node);
    }
  }

  private void reachEntrance(int node, int from) {
    entranceMet[node] = search;
    beforeEntrance[node] = from;
    entrances[entranceCount++] = node;
    for (int flow = firstInflow[node]; flow != NONE; flow = nextInflow.items[flow]) {
      reachExit(origin.items[flow], node);
    }
    if (room[node] > 0) {
      reachExit(node, node);
    }
  }

  private void reachExit(int node, int from) {
    if (exitMet[node] < search) {
      exitMet[node] = search;
      beforeExit[node] = from;
      exits[exitCount++] = node;
      push(node, start[node]);
    }
  }

  private void push(int node, int place) {
    int steps = distance[node];
    resumeAt[node] = place;
    beneath[node] = topAtDistance[steps];
    topAtDistance[steps] = node;
    nearest = Math.min(nearest, steps);
    farthest = Math.max(farthest, steps);
  }

  /** Searches backwards from the sink, so that the next paths head for the gaps that are left. */
  private void measureDistances() {
    int[] firstOutflow = Ints.filled(room.length, NONE);
    int[] nextOutflow = new int[origin.size];
    int[] target = new int[origin.size];
    search++;
    exitCount = 0;
    for (int node = 0; node != room.length; node++) {
      for (int flow = firstInflow[node]; flow != NONE; flow = nextInflow.items[flow]) {
        target[flow] = node;
        nextOutflow[flow] = firstOutflow[origin.items[flow]];
        firstOutflow[origin.items[flow]] = flow;
      }
      distance[node] = FAR;
      if ((flags[node] & Band.AT_SINK) != 0) {
        measure(node, 0);
      }
    }
    for (int i = 0; i != exitCount; i++) {
      measureFrom(exits[i], firstOutflow[exits[i]], nextOutflow, target);
    }
  }

  private void measureFrom(int node, int firstOutflow, int[] nextOutflow, int[] target) {
    int steps = Math.min(distance[node] + 1, FAR);
    if (room[node] > 0) {
      measureBefore(node, steps);
    }
    for (int flow = firstOutflow; flow != NONE; flow = nextOutflow[flow]) {
      measureBefore(target[flow], steps);
    }
  }

  /** Measures the exits that lead to an entrance. */
  private void measureBefore(int node, int steps) {
    if (entranceMet[node] < search) {
      entranceMet[node] = search;
      for (int k = start[node], end = start[node + 1]; k != end; k++) {
        measure(neighbours[k], steps);
      }
      measure(node, steps);
      work += start[node + 1] - start[node];
    }
  }

  private void measure(int node, int steps) {
    if (exitMet[node] < search) {
      exitMet[node] = search;
      distance[node] = steps;
      exits[exitCount++] = node;
    }
  }

  private void cutOff() {
    for (int i = 0; i < entranceCount; i++) {
      entranceMet[entrances[i]] = CUT_OFF;
    }
    for (int i = 0; i < exitCount; i++) {
      exitMet[exits[i]] = CUT_OFF;
    }
  }

  private void augment(int source, int end) {
    int most = room[source];
    for (int exit = end; exit != source; ) {
      int entrance = beforeExit[exit];
      most = Math.min(most, entrance == exit ? room[exit] : amount.items[inflow(exit, entrance)]);
      exit = beforeEntrance[entrance];
      if (exit == entrance) {
        most = Math.min(most, band.weights[exit] - room[exit]);
      }
    }
    room[source] -= most;
    for (int exit = end; exit != source; ) {
      int entrance = beforeExit[exit];
      if (entrance == exit) {
        room[exit] -= most;
      } else {
        addFlow(exit, entrance, -most);
      }
      exit = beforeEntrance[entrance];
      if (exit == entrance) {
        room[exit] += most;
      } else {
        addFlow(exit, entrance, most);
      }
    }
  }

  private int inflow(int from, int to) {
    int flow = firstInflow[to];
    while (flow != NONE && origin.items[flow] != from) {
      flow = nextInflow.items[flow];
    }
    return flow;
  }

  private void addFlow(int from, int to, int more) {
    int flow = inflow(from, to);
    if (flow == NONE) {
      nextInflow.add(firstInflow[to]);
      firstInflow[to] = origin.size;
      origin.add(from);
      amount.add(more);
      return;
    }
    amount.items[flow] += more;
    if (amount.items[flow] == 0) {
      // The list's head takes the place of the flow that has dried up.
      int head = firstInflow[to];
      origin.items[flow] = origin.items[head];
      amount.items[flow] = amount.items[head];
      firstInflow[to] = nextInflow.items[head];
    }
  }
}
