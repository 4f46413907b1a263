package org.sparsetune.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.DoubleConsumer;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;

/**
 * A graph from a matrix file or an edge list, and the names of its vertices.
 *
 * @param matrix has an entry for each edge; from an edge list, its value is how often it is listed
 * @param undirected whether the file declares so
 * @param names gives an edge list's own names; a matrix's rows count from 1, or from 0 in an .npz
 * @param edgeList says how an edge list was read, and is null for a matrix
 */
public record GraphFile(
    CsrMatrix matrix,
    boolean undirected,
    IntFunction<String> names,
    @Nullable EdgeListSummary edgeList) {
  private static final Pattern MATRIX_NAME =
      Pattern.compile("(?is).*\\.(mtx|mm|rb|hb|[ricp][usrhz]a)(\\.(gz|bz2|xz))?");
  private static final Pattern MATRIX_START =
      Pattern.compile("(?i)%MatrixMarket\\s|[\r\n][RCIPQ][URSHZ][AE] {11}");
  private static final Pattern FORMULA = Pattern.compile("(?s)\\s*+[=+@-].*|[\t\r].*");
  private static final Pattern NUMBER = Pattern.compile("[+-]?\\d++(\\.\\d++)?");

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

  /** A graph that does not come from an edge list. */
  public GraphFile(CsrMatrix matrix, boolean undirected, IntFunction<String> names) {
    this(matrix, undirected, names, null);
  }

  /** Reads a graph with the default options, except for the header. */
  public static GraphFile read(Path file, HeaderRow header, int threads, DoubleConsumer progress)
      throws IOException {
    return read(file, EdgeListOptions.defaults().header(header), threads, progress);
  }

  /**
   * Reads any format of {@link MatrixFiles}, or else a list of edges, one to a line, in columns
   * that commas, semicolons, tabs or blanks separate.
   *
   * @param progress is told the share of the file that has been read
   * @throws MatrixFormatException if the content is wrong, or could mean more than one graph
   */
  public static GraphFile read(
      Path file, EdgeListOptions options, int threads, DoubleConsumer progress) throws IOException {
    int checked = Options.defaults().threads(threads).threads();
    try (Source source = Packing.open(file, progress)) {
      boolean zip = Formats.isZip(source);
      String start = new String(Packing.peek(source.bytes()), ISO_8859_1).replace("\0", "");
      if (!zip
          && !Formats.isTar(source)
          && !MATRIX_NAME.matcher(file.toString()).matches()
          && !MATRIX_START.matcher(start).find()) {
        return new EdgeList(source, options).read(checked);
      }
      if (options.namesColumns()) {
        throw source.error("this is a matrix file, but --source and --target are for edge lists");
      }
      MatrixSink sink = new MatrixSink();
      Formats.read(source, file, checked, progress, sink);
      return of(sink.finish(checked), zip ? 0 : 1);
    }
  }

  /** Names a matrix's rows by their numbers, from {@code first}. */
  public static GraphFile of(MatrixFile file, int first) {
    return new GraphFile(file.matrix(), file.symmetric(), row -> String.valueOf(row + first));
  }

  /**
   * Writes CSV of vertex and score. A name that a spreadsheet would run as a formula gets an
   * apostrophe before it. An existing file is replaced only once the new one is whole.
   */
  public static void writeScores(Path file, IntFunction<String> names, double[] scores)
      throws IOException {
    Packing.write(
        file,
        text -> {
          CSVPrinter csv =
              CSVFormat.DEFAULT
                  .builder()
                  .setRecordSeparator('\n')
                  .setHeader("vertex", "score")
                  .get()
                  .print(new BufferedWriter(text));
          for (int vertex = 0; vertex < scores.length; vertex++) {
            String name = names.apply(vertex);
            csv.printRecord(
                FORMULA.matcher(name).matches() && !NUMBER.matcher(name).matches()
                    ? "'" + name
                    : name,
                scores[vertex]);
          }
          csv.flush();
        });
  }
}
