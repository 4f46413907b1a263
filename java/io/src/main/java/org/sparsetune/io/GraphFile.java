package org.sparsetune.io;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.internal.bytes.Messages;
import org.sparsetune.io.internal.entries.StoredEntries;
import org.sparsetune.io.internal.format.Input;
import org.sparsetune.io.internal.graph.Graph;

/** A graph from a matrix file or a list of edges, and the names of its vertices. */
public final class GraphFile {
  /** Whether an edge list's first row names its columns. */
  public enum HeaderRow {
    /**
     * It does if it says so, as in "source,target", or if it alone holds no numbers. A doubtful row
     * is an error.
     */
    DETECT,
    PRESENT,
    ABSENT
  }

  private final Graph graph;

  private GraphFile(Graph graph) {
    this.graph = graph;
  }

  /** Reads a graph with the default options, except for the header. */
  public static GraphFile read(Path file, HeaderRow header, int threads, DoubleConsumer progress)
      throws IOException {
    return read(file, EdgeListOptions.defaults().header(header), threads, progress);
  }

  /**
   * Reads any format of {@link MatrixFiles}. A table is a list of edges, one to a line, in columns
   * that commas, semicolons, tabs or blanks separate.
   *
   * @param progress is told the share of the file that has been read
   * @throws MatrixFormatException if the content is wrong, or could mean more than one graph
   */
  public static GraphFile read(
      Path file, EdgeListOptions options, int threads, DoubleConsumer progress) throws IOException {
    return new GraphFile(new Input(file, threads, progress).readGraph(options));
  }

  /** Names a matrix's rows by their numbers, from {@code first}. Its values are the weights. */
  public static GraphFile of(MatrixFile file, int first) {
    return new GraphFile(Graph.of(file, first));
  }

  /**
   * Returns a matrix with an entry for each edge. From a list of edges, its value is how often the
   * edge is listed; if weights are kept, how often with its least weight.
   */
  public CsrMatrix matrix() {
    return graph.matrix();
  }

  /**
   * Returns the weights, on the pattern of {@link #matrix}: a matrix file's values, or the least
   * weight with which each edge is listed. A list's weights are kept only with {@link
   * EdgeListOptions#weighted(boolean)}.
   */
  public Optional<CsrMatrix> weights() {
    return Optional.ofNullable(graph.weights());
  }

  /** Returns whether the file has weights other than 1, kept or not. */
  public boolean hasWeights() {
    EdgeListSummary list = graph.description().summary();
    CsrMatrix weights = graph.weights();
    if (weights == null) {
      return graph.dropsWeights() || (list != null && !list.ignoredWeights().isEmpty());
    }
    for (StoredEntries entry = new StoredEntries(weights); entry.next(); ) {
      if (entry.value() != 1) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether the file declares the graph undirected. It may list each edge one way only. */
  public boolean undirected() {
    return graph.description().undirected();
  }

  /** Returns why the graph is directed or undirected. */
  public String directionReason() {
    return graph.description().directionReason();
  }

  /** Gives each index its name: an edge list's own, or a number as the file's format counts. */
  public IntFunction<String> names() {
    return graph.description().names();
  }

  /**
   * Returns the index of the vertex with this name, in constant time.
   *
   * @throws IllegalArgumentException if there is none
   */
  public int indexOf(String name) {
    int index = graph.description().names().indexOf(name);
    if (index < 0) {
      throw new IllegalArgumentException(
          "the graph has no vertex '" + Messages.printable(name) + "'");
    }
    return index;
  }

  /** Says how an edge list was read, and is null for other formats. */
  public @Nullable EdgeListSummary edgeList() {
    return graph.description().summary();
  }

  /** Writes the columns vertex and score, as {@link ScoreFiles#writeVertices} does. */
  public static void writeScores(Path file, IntFunction<String> names, double[] scores)
      throws IOException {
    ScoreFiles.writeVertices(file, names, Map.of("score", scores));
  }
}
