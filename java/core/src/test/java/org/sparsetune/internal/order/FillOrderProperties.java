package org.sparsetune.internal.order;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.sparsetune.internal.runtime.Job;
import org.sparsetune.internal.runtime.Recorder;
import org.sparsetune.internal.runtime.Workers;

class FillOrderProperties {
  private static int[] shuffled(int n, Random random) {
    List<Integer> list = IntStream.range(0, n).boxed().collect(Collectors.toList());
    Collections.shuffle(list, random);
    return list.stream().mapToInt(i -> i).toArray();
  }

  private static BitSet[] empty(int n) {
    return IntStream.range(0, n).mapToObj(_ -> new BitSet()).toArray(BitSet[]::new);
  }

  private static Graph graph(BitSet[] rows) {
    int[] start = new int[rows.length + 1];
    for (int i = 0; i < rows.length; i++) {
      start[i + 1] = start[i] + rows[i].cardinality();
    }
    return Graph.ofSum(start, Arrays.stream(rows).flatMapToInt(BitSet::stream).toArray(), 2);
  }

  /** Random edges between nodes of up to three unknowns, sometimes with a dense row. */
  private static BitSet[] randomPattern(int n, Random random) {
    BitSet[] rows = empty(n);
    int[] name = shuffled(n, random);
    int block = random.nextInt(1, 4);
    int nodes = Math.ceilDiv(n, block);
    boolean mirrored = random.nextBoolean();
    for (int edge = mirrored ? -nodes : 0, end = random.nextInt(3 * nodes + 1);
        edge < end;
        edge++) {
      int a = edge < 0 ? -1 - edge : random.nextInt(nodes);
      int b = edge < 0 ? a : random.nextInt(nodes);
      for (int i = a * block; i < Math.min(n, (a + 1) * block); i++) {
        for (int j = b * block; j < Math.min(n, (b + 1) * block); j++) {
          rows[name[i]].set(name[j]);
          if (mirrored) {
            rows[name[j]].set(name[i]);
          }
        }
      }
    }
    if (n > 0 && random.nextInt(4) == 0) {
      rows[name[0]].set(0, n);
    }
    return rows;
  }

  /** A grid with all diagonals of its cells, in a random numbering. */
  private static BitSet[] grid(int nx, int ny, int nz, Random random) {
    int[] name = shuffled(nx * ny * nz, random);
    BitSet[] rows = empty(name.length);
    for (int i = 0; i < name.length; i++) {
      for (int step = 0; step < 27; step++) {
        int x = i % nx + step % 3 - 1;
        int y = i / nx % ny + step / 3 % 3 - 1;
        int z = i / nx / ny + step / 9 - 1;
        if (x >= 0 && x < nx && y >= 0 && y < ny && z >= 0 && z < nz) {
          rows[name[i]].set(name[x + nx * (y + ny * z)]);
        }
      }
    }
    return rows;
  }

  /** Eliminates on sets of bits, and compares each column's count and parent. */
  private static void check(BitSet[] rows, EliminationTree tree, int lastCount) {
    int n = rows.length;
    Permutation order = tree.permutation();
    assertThat(IntStream.of(order.oldIndices()).sorted().toArray()).isEqualTo(Ints.ascending(n));
    BitSet[] below = empty(n);
    for (int i = 0; i < n; i++) {
      for (int j : rows[i].stream().toArray()) {
        below[order.newOf(i)].set(order.newOf(j));
        below[order.newOf(j)].set(order.newOf(i));
      }
    }
    int[] counts = new int[n];
    int[] parents = new int[n];
    for (int j = 0; j < n; j++) {
      below[j].set(j, j >= n - lastCount ? n : j);
      below[j].clear(0, j + 1);
      counts[j] = below[j].cardinality() + 1;
      parents[j] = Math.min(below[j].nextSetBit(0), Math.max(j + 1, n - lastCount));
      if (parents[j] >= 0) {
        below[parents[j]].or(below[j]);
      }
    }
    assertThat(tree.columnCounts()).isEqualTo(counts);
    assertThat(tree.parent()).isEqualTo(parents);
    assertThat(tree.entries()).isEqualTo(IntStream.of(counts).asLongStream().sum());
    assertThat(tree.flops()).isEqualTo(IntStream.of(counts).mapToDouble(c -> 1.0 * c * c).sum());
    int[] stretches = tree.stretches();
    int border = stretches[stretches.length - 2];
    assertThat(stretches).isSorted().startsWith(0).endsWith(n);
    for (int s = 0; s + 2 < stretches.length; s++) {
      int end = stretches[s + 1];
      assertThat(Arrays.stream(parents, stretches[s], end)).allMatch(p -> p < end || p >= border);
    }
  }

  private static void checkWithConstraints(BitSet[] rows, Random random) {
    int n = rows.length;
    int[] picks = shuffled(n, random);
    int[] last = Arrays.copyOf(picks, random.nextBoolean() ? 0 : Math.min(n, random.nextInt(30)));
    EliminationTree tree = FillOrder.choose(graph(rows), last, 2);
    check(rows, tree, last.length);
    assertThat(Arrays.copyOfRange(tree.permutation().oldIndices(), n - last.length, n))
        .isEqualTo(last);
  }

  @Property(tries = 300, seed = "1")
  void aChosenOrderHasTheCountsOfElimination(
      @ForAll @IntRange(max = 300) int n, @ForAll long seed) {
    Random random = new Random(seed);
    checkWithConstraints(randomPattern(n, random), random);
  }

  /** The hubs have long lists, but are not so dense that they are put last. */
  @Property(tries = 60, seed = "4")
  void anOrderWithHubsHasTheCountsOfElimination(@ForAll long seed) {
    Random random = new Random(seed);
    int n = random.nextInt(600, 1500);
    BitSet[] rows = empty(n);
    int hubs = random.nextInt(2, 15);
    for (int hub = 0; hub < hubs; hub++) {
      random.ints(random.nextInt(100, 220), 0, n).forEach(rows[hub]::set);
    }
    for (int edge = random.nextInt(2 * n); edge > 0; edge--) {
      int node = random.nextInt(n);
      rows[node].set(random.nextInt(8) == 0 ? random.nextInt(n) : Math.max(0, node - 1));
    }
    checkWithConstraints(rows, random);
  }

  @Property(tries = 200, seed = "2")
  void aGivenOrderHasTheCountsOfElimination(@ForAll @IntRange(max = 100) int n, @ForAll long seed) {
    Random random = new Random(seed);
    BitSet[] rows = randomPattern(n, random);
    Permutation order = Permutation.ofOldIndices(shuffled(n, random));
    EliminationTree tree = FillOrder.given(graph(rows), order);
    check(rows, tree, 0);
    assertThat(tree.permutation().oldIndices()).isEqualTo(order.oldIndices());
  }

  @Property(tries = 25, seed = "3")
  void aDissectionHasTheCountsOfElimination(@ForAll long seed) {
    Random random = new Random(seed);
    BitSet[] rows =
        random.nextBoolean()
            ? grid(random.nextInt(8, 14), random.nextInt(8, 14), random.nextInt(3, 9), random)
            : randomPattern(random.nextInt(200, 900), random);
    Supervariables merged = new Supervariables(graph(rows), new int[0], 2);
    int[] nodes = shuffled(merged.graph.size(), random);
    int maxDegree = Domains.maxDegree(merged.graph);
    int[] inner = IntStream.of(nodes).filter(i -> merged.graph.degree(i) <= maxDegree).toArray();
    int[] outer = IntStream.of(nodes).filter(i -> merged.graph.degree(i) > maxDegree).toArray();
    Elimination steps =
        Dissection.of(merged.graph, inner, outer, random.nextBoolean(), 2).eliminate(2);
    check(rows, steps.tree(merged.groups, "", 2), 0);
  }

  /** Such a mesh is cut in halves, or dissected if that saves enough. */
  @Property(tries = 12, seed = "4")
  void aMeshWithPairsAndLastUnknownsHasTheCountsOfElimination(@ForAll long seed) {
    Random random = new Random(seed);
    checkWithConstraints(grid(random.nextInt(30, 50), 32, random.nextInt(1, 3), random), random);
  }

  @Example
  void aCubeIsDissectedAlikeOnAnyThreads() {
    Graph cube = graph(grid(20, 20, 20, new Random(1)));
    EliminationTree tree = FillOrder.choose(cube, new int[0], 1);
    assertThat(tree.method()).isEqualTo("nested dissection");
    assertThat(tree.flops()).isLessThan(0.8 * FillOrder.minimumDegree(cube).flops());
    assertThat(FillOrder.choose(cube, new int[0], 3).permutation().oldIndices())
        .isEqualTo(tree.permutation().oldIndices());
  }

  /** Runs each job's tasks in the order that is least like one thread's. */
  private static final class Backwards implements Recorder {
    @Override
    public int processors() {
      return 16;
    }

    @Override
    public void phase(Job job, int first, int count, int threads) {
      IntStream.range(0, count).forEach(k -> job.run(first + count - 1 - k, 0));
    }

    @Override
    public void tree(Job job, int[] parent, boolean isUpward, int threads) {
      IntStream.range(0, parent.length)
          .forEach(k -> job.run(isUpward ? k : parent.length - 1 - k, 0));
    }

    @Override
    public void loop(Job piece, int count) {
      phase(piece, 0, count, count);
    }
  }

  /**
   * The separators are large enough to be refined in pieces, and some mirror images are missing.
   */
  @Example
  void aLargeMeshHasTheCountsOfItsOrderInWhicheverOrderTheTasksRun() {
    Random random = new Random(1);
    BitSet[] rows = grid(24, 25, 26, random);
    random.ints(2000, 0, rows.length).forEach(i -> rows[i].clear(rows[i].nextSetBit(0)));
    Graph mesh = graph(rows);
    EliminationTree tree = FillOrder.choose(mesh, new int[0], 1);
    check(rows, tree, 0);
    Workers.record(
        new Backwards(),
        () ->
            assertThat(FillOrder.choose(graph(rows), new int[0], 16).permutation().oldIndices())
                .isEqualTo(tree.permutation().oldIndices()));
  }

  /** In its own order, a grid of this side fills a band of a million entries. */
  @Example
  void aGridFillsFarLessThanItsBand() {
    assertThat(FillOrder.minimumDegree(graph(grid(100, 100, 1, new Random(1)))).entries())
        .isLessThan(400_000);
  }

  @Example
  void anInterruptEndsTheOrdering() {
    Graph graph = graph(grid(10, 10, 10, new Random(1)));
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> FillOrder.choose(graph, new int[0], 2))
          .isInstanceOf(CancellationException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }
}
