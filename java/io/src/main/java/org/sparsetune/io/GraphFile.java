package org.sparsetune.io;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;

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

  private final CsrMatrix matrix;
  private final @Nullable CsrMatrix weights;
  private final ListedEdges.Description description;
  private final boolean dropsWeights;

  GraphFile(
      CsrMatrix matrix,
      @Nullable CsrMatrix weights,
      ListedEdges.Description description,
      boolean dropsWeights) {
    this.matrix = matrix;
    this.weights = weights;
    this.description = description;
    this.dropsWeights = dropsWeights;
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
    return new Input(file, threads, progress).readGraph(options);
  }

  /** Names a matrix's rows by their numbers, from {@code first}. Its values are the weights. */
  public static GraphFile of(MatrixFile file, int first) {
    int vertices = file.matrix().rows();
    String reason = "the matrix is " + (file.symmetric() ? "" : "not ") + "declared symmetric";
    return new GraphFile(
        file.matrix(),
        file.matrix(),
        new ListedEdges.Description(
            vertices,
            new VertexNames.Numbered(first, vertices),
            file.symmetric(),
            reason,
            null,
            ListedEdges.Indices.AS_NUMBERED),
        false);
  }

  /**
   * Returns a matrix with an entry for each edge. From a list of edges, its value is how often the
   * edge is listed; if weights are kept, how often with its least weight.
   */
  public CsrMatrix matrix() {
    return matrix;
  }

  /**
   * Returns the weights, on the pattern of {@link #matrix}: a matrix file's values, or the least
   * weight with which each edge is listed. A list's weights are kept only with {@link
   * EdgeListOptions#weighted(boolean)}.
   */
  public Optional<CsrMatrix> weights() {
    return Optional.ofNullable(weights);
  }

  /** Returns whether the file has weights other than 1, kept or not. */
  public boolean hasWeights() {
    EdgeListSummary list = description.summary();
    if (weights == null) {
      return dropsWeights || (list != null && !list.ignoredWeights().isEmpty());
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
    return description.undirected();
  }

  /** Returns why the graph is directed or undirected. */
  public String directionReason() {
    return description.directionReason();
  }

  /** Gives each index its name: an edge list's own, or a number as the file's format counts. */
  public IntFunction<String> names() {
    return description.names();
  }

  /**
   * Returns the index of the vertex with this name, in constant time.
   *
   * @throws IllegalArgumentException if there is none
   */
  public int indexOf(String name) {
    int index = description.names().indexOf(name);
    if (index < 0) {
      throw new IllegalArgumentException(
          "the graph has no vertex '" + Fields.printable(name) + "'");
    }
    return index;
  }

  /** Says how an edge list was read, and is null for other formats. */
  public @Nullable EdgeListSummary edgeList() {
    return description.summary();
  }

  /** Writes the columns vertex and score, as {@link ScoreFiles#writeVertices} does. */
  public static void writeScores(Path file, IntFunction<String> names, double[] scores)
      throws IOException {
    ScoreFiles.writeVertices(file, names, Map.of("score", scores));
  }
}
