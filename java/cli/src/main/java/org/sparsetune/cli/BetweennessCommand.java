package org.sparsetune.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Backend;
import org.sparsetune.Options;
import org.sparsetune.graph.Betweenness;
import org.sparsetune.graph.Centrality;
import org.sparsetune.graph.Ssca2;
import org.sparsetune.io.Generators;
import org.sparsetune.io.GraphFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "betweenness",
    description = "Computes the betweenness centrality of a graph's vertices.")
final class BetweennessCommand implements Callable<Integer> {
  private static final String SSCA2 = "gen:ssca2";
  private static final int SHOWN = 10;

  @Mixin private Common common = new Common();

  @Mixin private TableArguments table = new TableArguments();

  @Parameters(
      paramLabel = "GRAPH",
      description = "An edge list, a matrix file, a generator, or gen:ssca2:SCALE[:SEED].")
  private String source = "";

  @Option(
      names = "--sources",
      paramLabel = "K",
      description = "Estimate from K random sources (default: exact).")
  private @Nullable Integer sources;

  @Option(names = "--seed", description = "Picks the sources (default: 1).")
  private long seed = 1;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Where to write CSV of vertex and score.")
  private @Nullable Path output;

  @Option(
      names = "--undirected",
      description = "Edges go both ways (default: only if the file says so).")
  private boolean undirected;

  @Option(names = "--directed", description = "Count each ordered pair, whatever the file says.")
  private boolean directed;

  @Option(
      names = {"--normalised", "--normalized"},
      description = "Divide by the number of pairs.")
  private boolean normalised;

  @Option(
      names = "--repeated-edges",
      description = "Repeated edges, or a matrix's values, count as parallel edges.")
  private boolean repeats;

  @Option(names = "--backend", description = Common.BACKEND_HELP)
  private Backend backend = Backend.AUTO;

  @Override
  public Integer call() throws IOException {
    Options options = Options.defaults().threads(common.threads).backend(backend);
    Common.checkOutput(output, source);
    if (directed && undirected) {
      throw new IllegalArgumentException("give either --directed or --undirected");
    }
    if (source.toLowerCase(Locale.ROOT).startsWith(SSCA2)) {
      runBenchmark(options);
      return 0;
    }
    GraphFile graph = load();
    boolean bothWays = undirected || (graph.undirected() && !directed);
    GraphReading reading = GraphReading.of(graph, bothWays, directed || undirected, repeats);
    // An undirected edge list may give each edge in one direction only.
    boolean doubles = directed && graph.undirected();
    Betweenness settings =
        Betweenness.of(graph.matrix())
            .undirected(bothWays || doubles)
            .repeatedEdges(repeats)
            .normalised(normalised)
            .options(options)
            .progress(common.percentages("of the sources done"));
    long start = System.nanoTime();
    Centrality result = (sources == null ? settings : settings.sampled(sources, seed)).compute();
    double seconds = (System.nanoTime() - start) * 1e-9;
    if (doubles && !normalised) {
      Arrays.setAll(result.scores(), vertex -> 2 * result.scores()[vertex]);
    }
    report(
        result,
        graph.names(),
        reading,
        seconds,
        (double) result.edges() * result.sources() / seconds);
    return 0;
  }

  private GraphFile load() throws IOException {
    if (Generators.isGenerated(source)) {
      return GraphFile.of(common.load(source), 1);
    }
    return GraphFile.read(
        common.startReading(source),
        table.options(source),
        common.threads,
        common.percentages("read"));
  }

  private void runBenchmark(Options options) throws IOException {
    Matcher name =
        Pattern.compile(SSCA2 + ":(\\d{1,9})(?::(\\d{1,18}))?", Pattern.CASE_INSENSITIVE)
            .matcher(source);
    if (!name.matches() || undirected || normalised) {
      throw new IllegalArgumentException(
          "expected " + SSCA2 + ":SCALE[:SEED], whose scores are directed and raw");
    }
    common.progress("generating " + source);
    Ssca2 benchmark =
        new Ssca2(
            Integer.parseInt(name.group(1)),
            name.group(2) == null ? seed : Long.parseLong(name.group(2)));
    Ssca2.Result result =
        benchmark.kernel4(
            sources == null ? benchmark.defaultSources() : sources,
            options,
            common.percentages("of the sources done"));
    GraphReading reading = new GraphReading(false, "SSCA#2 defines it so", List.of(), null);
    report(result.centrality(), String::valueOf, reading, result.seconds(), result.teps());
  }

  private void report(
      Centrality result,
      IntFunction<String> names,
      GraphReading reading,
      double seconds,
      double teps)
      throws IOException {
    double[] scores = result.scores();
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("vertices", scores.length);
    fields.put("edges", result.edges());
    fields.putAll(reading.fields());
    fields.put("sources", result.sources());
    fields.put("seconds", seconds);
    fields.put("mteps", teps * 1e-6);
    fields.put("meanScore", Arrays.stream(scores).average().orElse(0));
    StringBuilder text =
        new StringBuilder(reading.text())
            .append(
                String.format(
                    Locale.ROOT,
                    "%,d vertices, %,d %s edges, %,d sources: %.3f s, %.1f MTEPS",
                    scores.length,
                    result.edges(),
                    reading.direction(),
                    result.sources(),
                    seconds,
                    teps * 1e-6));
    for (int vertex : highest(scores)) {
      text.append(
          String.format(
              Locale.ROOT,
              "%n%16.6g  %s",
              scores[vertex],
              names.apply(vertex).replaceAll("\\p{Cc}", "?")));
    }
    if (output != null) {
      GraphFile.writeScores(output, names, scores);
      text.append("\nwrote all scores to ").append(output);
    }
    common.print(fields, text.toString());
  }

  private static List<Integer> highest(double[] scores) {
    List<Integer> best = new ArrayList<>();
    for (int vertex = 0; vertex < scores.length; vertex++) {
      if (best.size() < SHOWN || scores[vertex] > scores[best.getLast()]) {
        best.add(vertex);
        best.sort(Comparator.comparingDouble(each -> -scores[each]));
        best.subList(Math.min(SHOWN, best.size()), best.size()).clear();
      }
    }
    return best;
  }
}
