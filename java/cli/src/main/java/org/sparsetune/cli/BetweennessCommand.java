package org.sparsetune.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Backend;
import org.sparsetune.Options;
import org.sparsetune.graph.Betweenness;
import org.sparsetune.graph.Centrality;
import org.sparsetune.graph.Ssca2;
import org.sparsetune.io.EdgeListOptions;
import org.sparsetune.io.Generators;
import org.sparsetune.io.GraphFile;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.io.ScoreFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "betweenness",
    description =
        "Computes the betweenness centrality of a graph's vertices and edges, and their closeness.")
final class BetweennessCommand implements Callable<Integer> {
  private static final String SSCA2 = "gen:ssca2";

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

  @Option(
      names = "--error",
      paramLabel = "SHARE",
      description =
          "Sample until no error bar is over this share of the highest score, such as 0.05.")
  private @Nullable Double error;

  @Option(
      names = "--error-bars",
      description = "Write each score's error bar too, as --error does.")
  private boolean errorBars;

  @Option(names = "--weighted", description = "Take the weights as the edges' lengths.")
  private boolean weighted;

  @Option(names = "--closeness", description = "Also compute closeness and harmonic centrality.")
  private boolean closeness;

  @Option(
      names = "--edges",
      paramLabel = "FILE",
      description = "Also score the edges, and write CSV of source, target and score.")
  private @Nullable Path edgeOutput;

  @Option(names = "--vertex", paramLabel = "NAME", description = "Also show this vertex's scores.")
  private @Nullable String vertex;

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
    EdgeListOptions layout =
        weighted ? table.options(source).weighted(true) : table.options(source);
    Common.checkOutput(output, source);
    Common.checkOutput(edgeOutput, source, output);
    if ((directed && undirected) || (sources != null && error != null)) {
      throw new IllegalArgumentException(
          directed && undirected
              ? "give either --directed or --undirected"
              : "give either --sources or --error");
    }
    ScoreReport report =
        source.toLowerCase(Locale.ROOT).startsWith(SSCA2)
            ? runBenchmark(options)
            : score(load(layout), layout.weighted(), options);
    if (output != null) {
      report.writeVertices(output, errorBars || error != null);
    }
    report.print(common);
    return 0;
  }

  private GraphFile load(EdgeListOptions layout) throws IOException {
    return Generators.isGenerated(source)
        ? GraphFile.of(common.load(source), 1)
        : GraphFile.read(
            common.startReading(source), layout, common.threads, common.percentages("read"));
  }

  private ScoreReport score(GraphFile graph, boolean hasLengths, Options options)
      throws IOException {
    checkFormats(graph.edgeList() != null);
    int shown = vertex == null ? -1 : graph.indexOf(vertex);
    boolean unordered = undirected || (graph.undirected() && !directed);
    Betweenness settings =
        Betweenness.of(graph.matrix())
            .undirected(unordered)
            .bothWays(graph.undirected())
            .repeatedEdges(repeats)
            .normalised(normalised)
            .edges(edgeOutput != null)
            .closeness(closeness)
            .options(options)
            .progress(common.percentages("of the sources done"));
    settings = hasLengths ? settings.lengths(graph.weights().orElseThrow()) : settings;
    settings =
        sources != null
            ? settings.sampled(sources, seed)
            : error != null ? settings.sampledUntil(error, seed) : settings;

    long start = System.nanoTime();
    Centrality result = settings.compute();
    double seconds = (System.nanoTime() - start) * 1e-9;
    GraphReading reading =
        GraphReading.of(graph, unordered, directed || undirected, hasLengths, repeats);
    ScoreReport report =
        new ScoreReport(
            result,
            graph.names(),
            reading,
            seconds,
            (double) result.edges() * result.sources() / seconds);
    if (closeness) {
      report.addCloseness();
    }
    if (shown >= 0) {
      report.addVertex(shown);
    }
    if (edgeOutput != null) {
      report.writeEdges(edgeOutput, errorBars || error != null);
    }
    return report;
  }

  /** A vector or a matrix has room for one score, and none for names. */
  private void checkFormats(boolean named) {
    boolean errors = errorBars || error != null;
    checkFormat(output, named || errors || closeness);
    checkFormat(edgeOutput, named || errors);
    if (edgeOutput != null) {
      MatrixFiles.checkMatrixName(edgeOutput);
    }
  }

  private static void checkFormat(@Nullable Path file, boolean needsTable) {
    if (file != null && !ScoreFiles.isTable(file) && needsTable) {
      throw new IllegalArgumentException(
          file + ": this format cannot hold names or further columns; name the file .csv or .tsv");
    }
  }

  private ScoreReport runBenchmark(Options options) {
    Matcher name =
        Pattern.compile(SSCA2 + ":(\\d{1,9})(?::(\\d{1,18}))?", Pattern.CASE_INSENSITIVE)
            .matcher(source);
    if (!name.matches()
        || undirected
        || normalised
        || weighted
        || closeness
        || error != null
        || edgeOutput != null
        || vertex != null) {
      throw new IllegalArgumentException(
          "expected "
              + SSCA2
              + ":SCALE[:SEED], whose scores are directed, raw and only of vertices");
    }
    checkFormats(false);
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
    GraphReading reading = new GraphReading(false, "SSCA#2 defines it so", "", List.of(), null);
    return new ScoreReport(
        result.centrality(), String::valueOf, reading, result.seconds(), result.teps());
  }
}
