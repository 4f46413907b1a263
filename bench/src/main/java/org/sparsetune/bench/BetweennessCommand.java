package org.sparsetune.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import org.jgrapht.alg.scoring.BetweennessCentrality;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.graph.SimpleDirectedGraph;
import org.jgrapht.graph.SimpleGraph;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.adapters.JGraphTBetweenness;
import org.sparsetune.graph.Betweenness;
import org.sparsetune.graph.Ssca2;
import org.sparsetune.io.Generators;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.MatrixFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "betweenness",
    description =
        "Times betweenness, with all of our preparation, beside a textbook OpenMP program, igraph and NetworKit.")
final class BetweennessCommand implements Callable<Integer> {
  private static final double TOLERANCE = 1e-9;

  private static final int ROUNDS = 5;

  @Option(
      names = "--python",
      paramLabel = "PROGRAM",
      description = "A Python with igraph and NetworKit.")
  private @Nullable String python;

  @Option(
      names = "--exact",
      description = "Also time exact scores, beside the peer that sampled fastest.")
  private boolean exact;

  @Option(names = "--weighted", description = "Give the edges random whole lengths from 1 to 100.")
  private boolean weighted;

  @Option(names = "--threads", paramLabel = "N", description = "Default: all.")
  private int threads = Options.defaults().threads();

  @Option(names = "--jgrapht", description = "Compare exact scores and their times with JGraphT's.")
  private boolean jgrapht;

  @Option(names = "--sources", paramLabel = "K", description = "Default: 256.")
  private int sources = 256;

  @Parameters(
      paramLabel = "GRAPH",
      arity = "1..*",
      description =
          "Files, generators, ssca2:SCALE, grid:SIDE, or roads:SIDE, which lacks 30%% of the grid's edges.")
  private List<String> graphs = List.of();

  private final Map<String, List<Double>> ratios = new LinkedHashMap<>();
  private boolean agree = true;

  @Override
  public Integer call() throws IOException, InterruptedException {
    // The JIT compiler would otherwise take a core from the first graphs.
    for (int round = 0; round < 300; round++) {
      for (String name : List.of("ssca2:10", "roads:40")) {
        MatrixFile graph = load(name);
        settings(simple(graph), graph.symmetric())
            .sampled(round % 20 > 0 ? 16 : Integer.MAX_VALUE, 1)
            .compute();
      }
    }
    try (PeerPrograms programs = new PeerPrograms()) {
      GraphPeers peers = new GraphPeers(programs, python, threads);
      for (String name : graphs) {
        MatrixFile file = load(name);
        System.out.printf("%s: %s%n", name, file.matrix());
        race(simple(file), file.symmetric(), peers);
        agree &= !jgrapht || raceJGraphT(file);
      }
    }
    ratios.forEach(
        (label, each) ->
            System.out.printf(
                Locale.ROOT,
                "%-22s geometric mean %.2f, worst %.2f%n",
                label,
                StatUtils.geometricMean(each.stream().mapToDouble(ratio -> ratio).toArray()),
                Collections.min(each)));
    return agree ? 0 : 1;
  }

  private Betweenness settings(CsrMatrix graph, boolean undirected) {
    return Betweenness.of(graph)
        .undirected(undirected)
        .weighted(weighted)
        .options(Options.defaults().threads(threads));
  }

  /** Drops self-loops, and gives each edge a length that does not depend on its direction. */
  private static CsrMatrix simple(MatrixFile file) {
    Problem arrays = new Problem(file.matrix());
    CsrMatrix.Builder edges = CsrMatrix.builder(arrays.rows, arrays.rows);
    for (int row = 0; row < arrays.rows; row++) {
      for (int k = arrays.rowPtr[row]; k < arrays.rowPtr[row + 1]; k++) {
        int column = arrays.colIdx[k];
        if (column != row) {
          edges.add(
              row,
              column,
              new SplittableRandom(
                      (long) Math.max(row, column) * arrays.rows + Math.min(row, column))
                  .nextInt(1, 101));
        }
      }
    }
    return edges.finish(1);
  }

  private void race(CsrMatrix graph, boolean undirected, GraphPeers peers)
      throws IOException, InterruptedException {
    peers.load(graph);
    List<Integer> possible =
        IntStream.range(0, graph.rows())
            .filter(row -> graph.rowLength(row) > 0)
            .boxed()
            .collect(Collectors.toCollection(ArrayList::new));
    Collections.shuffle(possible, new SplittableRandom(1));
    int[] sample = possible.stream().limit(sources).mapToInt(Integer::intValue).toArray();
    Betweenness settings = settings(graph, undirected);
    // Ours is timed on a sample of its own, with its error bars, and checked on the peers' sources.
    double ours =
        IntStream.range(0, ROUNDS)
            .mapToDouble(_ -> seconds(settings.sampled(sources, 1)::compute))
            .min()
            .orElseThrow();
    double[] scores = settings.sources(sample).compute().scores();
    Map<String, Double> times = new LinkedHashMap<>();
    for (String peer : peers.names(weighted)) {
      GraphPeers.Result result =
          peers.run(
              peer, sample, undirected, weighted, peer.equals(GraphPeers.TEXTBOOK) ? ROUNDS : 1);
      report("sampled", peer, ours, scores, result, undirected);
      times.put(peer, result.seconds());
    }
    String best = Collections.min(times.entrySet(), Map.Entry.comparingByValue()).getKey();
    ratios
        .computeIfAbsent("sampled, the best peer", _ -> new ArrayList<>())
        .add(requireNonNull(times.get(best)) / ours);
    if (exact) {
      long start = System.nanoTime();
      scores = settings.compute().scores();
      ours = (System.nanoTime() - start) * 1e-9;
      report(
          "exact",
          best,
          ours,
          scores,
          peers.run(best, IntStream.range(0, graph.rows()).toArray(), undirected, weighted, 1),
          undirected);
    }
  }

  private void report(
      String kind,
      String peer,
      double seconds,
      double[] scores,
      GraphPeers.Result result,
      boolean undirected) {
    double[] expected = result.scores();
    double worst =
        IntStream.range(0, expected.length)
            .mapToDouble(
                v ->
                    Math.abs(scores[v] * (undirected ? 2 : 1) - expected[v])
                        / Math.max(1, expected[v]))
            .max()
            .orElse(0);
    agree &= worst <= TOLERANCE;
    ratios
        .computeIfAbsent(kind + ", " + peer, _ -> new ArrayList<>())
        .add(result.seconds() / seconds);
    System.out.printf(
        Locale.ROOT,
        "  %-7s %.4f s; %-9s %.4f s: %5.2fx%s%n",
        kind,
        seconds,
        peer,
        result.seconds(),
        result.seconds() / seconds,
        expected.length == 0
            ? ""
            : String.format(Locale.ROOT, "; largest relative difference %.0e", worst));
  }

  private static MatrixFile load(String name) throws IOException {
    if (name.matches("(ssca2|roads|grid):\\d+")) {
      int size = Integer.parseInt(name.substring(name.indexOf(':') + 1));
      return name.startsWith("ssca2")
          ? new MatrixFile(new Ssca2(size, 1).filtered(), false, List.of())
          : new MatrixFile(grid(size, name.startsWith("roads") ? 3 : 0), true, List.of());
    }
    return Generators.isGenerated(name)
        ? new MatrixFile(Generators.generate(name), false, List.of())
        : MatrixFiles.load(Path.of(name), 1, _ -> {});
  }

  private static CsrMatrix grid(int side, int tenthsMissing) {
    SplittableRandom random = new SplittableRandom(1);
    CsrMatrix.Builder streets = CsrMatrix.builder(side * side, side * side);
    for (int corner = 0; corner < side * side; corner++) {
      for (int next : new int[] {corner % side > 0 ? corner - 1 : -1, corner - side}) {
        if (next >= 0 && random.nextInt(10) >= tenthsMissing) {
          streets.add(corner, next, 1).add(next, corner, 1);
        }
      }
    }
    return streets.buildInRowOrder(1);
  }

  private static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) * 1e-9;
  }

  private static boolean raceJGraphT(MatrixFile file) {
    Problem arrays = new Problem(file.matrix());
    org.jgrapht.Graph<Integer, DefaultEdge> graph =
        file.symmetric()
            ? new SimpleGraph<>(DefaultEdge.class)
            : new SimpleDirectedGraph<>(DefaultEdge.class);
    IntStream.range(0, arrays.rows).forEach(graph::addVertex);
    for (int row = 0; row < arrays.rows; row++) {
      for (int k = arrays.rowPtr[row]; k < arrays.rowPtr[row + 1]; k++) {
        if (arrays.colIdx[k] != row) {
          graph.addEdge(row, arrays.colIdx[k]);
        }
      }
    }
    Map<Integer, Double> expected = new HashMap<>();
    Map<Integer, Double> adapted = new HashMap<>();
    double theirs;
    try {
      theirs =
          seconds(
              () ->
                  expected.putAll(
                      new BetweennessCentrality<>(
                              graph,
                              false,
                              BetweennessCentrality.OverflowStrategy.THROW_EXCEPTION_ON_OVERFLOW)
                          .getScores()));
    } catch (ArithmeticException e) {
      System.out.println("  not compared: JGraphT's 64-bit path counts overflow");
      return true;
    }
    double ours = seconds(() -> adapted.putAll(new JGraphTBetweenness<>(graph).getScores()));
    double worst =
        expected.entrySet().stream()
            .mapToDouble(
                score ->
                    Math.abs(requireNonNull(adapted.get(score.getKey())) - score.getValue())
                        / Math.max(1, score.getValue()))
            .max()
            .orElse(0);
    System.out.printf(
        Locale.ROOT,
        "  exact, through the adapter: %.3f s; JGraphT %.2f s: %.0fx; largest relative difference %.1e%n",
        ours,
        theirs,
        theirs / ours,
        worst);
    return worst <= TOLERANCE;
  }
}
