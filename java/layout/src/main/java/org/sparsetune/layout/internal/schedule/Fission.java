package org.sparsetune.layout.internal.schedule;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Domain;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Node;
import org.sparsetune.layout.internal.nest.Site;

/** Splits a loop into several in a row, after Allen and Kennedy, so that some may be parallel. */
final class Fission {
  /** Each pair of statements is tested. */
  private static final int MOST_STATEMENTS = 32;

  private final Loop loop;
  private final Domain outer;

  /** The nodes that are not split further, in the order of the text, with their accesses. */
  private final List<Node> leaves = new ArrayList<>();

  private final List<List<Site>> sites = new ArrayList<>();

  private Fission(Loop loop, Domain outer) {
    this.loop = loop;
    this.outer = outer;
    collect(loop, outer);
  }

  /** Returns the most loops that do the work of one, in the order in which they must run. */
  static List<Loop> byStatements(Loop loop, Domain outer) {
    Fission fission = new Fission(loop, outer);
    return fission.leaves.size() > MOST_STATEMENTS ? List.of(loop) : fission.split();
  }

  private void collect(Node node, Domain domain) {
    if (node instanceof Loop inner && !inner.canStopEarly()) {
      inner.body().forEach(child -> collect(child, domain.in(inner)));
    } else {
      leaves.add(node);
      sites.add(Site.of(List.of(node), domain));
    }
  }

  private List<Loop> split() {
    int count = leaves.size();
    boolean[][] before = new boolean[count][count];
    for (int a = 0; a < count; a++) {
      for (int b = 0; b < count; b++) {
        before[a][b] = a == b || mustPrecede(a, b);
      }
    }
    for (int via = 0; via < count; via++) {
      for (int a = 0; a < count; a++) {
        for (int b = 0; b < count; b++) {
          before[a][b] |= before[a][via] && before[via][b];
        }
      }
    }
    List<Integer> left = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    List<Loop> pieces = new ArrayList<>();
    while (!left.isEmpty()) {
      int next =
          left.stream()
              .filter(a -> left.stream().allMatch(b -> !before[b][a] || before[a][b]))
              .findFirst()
              .orElseThrow();
      List<Integer> cycle = left.stream().filter(b -> before[b][next]).toList();
      left.removeAll(cycle);
      Set<Node> kept = Collections.newSetFromMap(new IdentityHashMap<>());
      cycle.forEach(leaf -> kept.add(leaves.get(leaf)));
      pieces.add(loop.withBody(only(kept, loop.body())));
    }
    return pieces;
  }

  private static List<Node> only(Set<Node> kept, List<Node> nodes) {
    return nodes.stream()
        .filter(node -> node.all().anyMatch(kept::contains))
        .map(node -> kept.contains(node) ? node : node.mapBodies(body -> only(kept, body)))
        .toList();
  }

  /** Returns whether leaf a can touch an element before leaf b does, with one of them writing. */
  private boolean mustPrecede(int a, int b) {
    for (Site first : sites.get(a)) {
      for (Site second : sites.get(b)) {
        if (first.array().equals(second.array())
            && (first.writes() || second.writes())
            && canPrecede(first, second, a < b)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean canPrecede(Site first, Site second, boolean firstInText) {
    List<Loop> loops = first.domain().loops();
    List<Loop> others = second.domain().loops();
    int depth = outer.loops().size();
    if (firstInText) {
      return Dependences.canMeet(first, second, depth, later(loop));
    }
    // Two loops that look alike count as one, which can only add a dependence.
    for (;
        depth < Math.min(loops.size(), others.size()) && loops.get(depth).equals(others.get(depth));
        depth++) {
      if (Dependences.canMeet(first, second, depth, later(loops.get(depth)).plus(-1))) {
        return true;
      }
    }
    return false;
  }

  /** Returns by how many iterations of a loop the second site comes after the first. */
  private static Affine later(Loop loop) {
    return Affine.of(Dependences.primed(loop.variable()))
        .minus(Affine.of(loop.variable()))
        .times(loop.descending() ? -1 : 1);
  }

  /**
   * Returns the iterations that write what all the others read, as row k is in step k of
   * Floyd-Warshall. The iterations on either side of such a pivot may be independent.
   */
  static List<Affine> pivots(Loop loop, Domain outer) {
    Collection<Site> sites = Site.distinct(Site.of(List.of(loop), outer)).keySet();
    Affine index = Affine.of(loop.variable());
    Map<String, Integer> dimensions = new HashMap<>();
    sites.stream()
        .filter(site -> site.writes() && site.access().subscripts().contains(index))
        .forEach(site -> dimensions.put(site.array(), site.access().subscripts().indexOf(index)));
    return sites.stream()
        .filter(site -> dimensions.containsKey(site.array()))
        .map(site -> site.access().subscripts().get(requireNonNull(dimensions.get(site.array()))))
        .filter(pivot -> outer.variables().containsAll(pivot.terms().keySet()))
        .distinct()
        .filter(
            pivot ->
                outer.implies(pivot.minus(loop.first())) && outer.implies(loop.last().minus(pivot)))
        .limit(2)
        .toList();
  }
}
