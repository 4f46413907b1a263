package org.sparsetune.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jgrapht.alg.scoring.BetweennessCentrality;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.graph.SimpleDirectedGraph;
import org.jgrapht.graph.SimpleGraph;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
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
    description = "Times betweenness beside GAP or JGraphT, with all of our preparation.")
final class BetweennessCommand implements Callable<Integer> {
  private static final double TOLERANCE = 1e-9;

  @Option(
      names = "--gap",
      paramLabel = "PROGRAM",
      description = "The bc of the GAP benchmark suite.")
  private @Nullable Path gap;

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

  @Override
  public Integer call() throws IOException, InterruptedException {
    for (String name : List.of("ssca2:13", "roads:150")) {
      Betweenness.of(load(name).matrix()).sampled(256, 1).compute();
    }
    boolean agree = true;
    for (String name : graphs) {
      MatrixFile graph = load(name);
      System.out.printf("%s: %s%n", name, graph.matrix());
      if (gap != null) {
        raceGap(gap, graph.matrix());
      }
      agree &= !jgrapht || raceJGraphT(graph);
    }
    return agree ? 0 : 1;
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

  private void raceGap(Path program, CsrMatrix graph) throws IOException, InterruptedException {
    Gap peer = Gap.run(program, graph, sources);
    int[] same = peer.sources().stream().mapToInt(Integer::intValue).toArray();
    // GAP may pick a source twice.
    double ours =
        seconds(() -> Betweenness.of(graph).sources(same).compute()) * sources / same.length;
    System.out.printf(
        Locale.ROOT,
        "  %.2f s, %.0f MTEPS; GAP %.2f s: %.2fx%n",
        ours,
        1e-6 * graph.nonzeros() * sources / ours,
        peer.seconds(),
        peer.seconds() / ours);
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
