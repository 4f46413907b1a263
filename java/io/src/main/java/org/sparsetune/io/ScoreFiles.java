package org.sparsetune.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.nio.file.Path;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.internal.bytes.Packing;
import org.sparsetune.io.internal.entries.StoredEntries;
import org.sparsetune.io.internal.format.OutputFormat;

/**
 * Writes scores under the names of their vertices: as CSV, or with tabs if the file's name ends in
 * {@code .tsv}. A name that a spreadsheet would run as a formula gets an apostrophe before it. An
 * existing file is replaced only once the new one is whole.
 */
public final class ScoreFiles {
  private static final Pattern FORMULA = Pattern.compile("(?s)\\s*+[=+@-].*|[\t\r].*");
  private static final Pattern NUMBER = Pattern.compile("[+-]?\\d++(\\.\\d++)?");

  private interface Records {
    void printTo(CSVPrinter table) throws IOException;
  }

  private ScoreFiles() {}

  /**
   * Returns whether the file's name asks for a table, and not for a format of {@link MatrixFiles}
   * that holds only numbers.
   *
   * @throws IllegalArgumentException if the name is that of a format that is not written
   */
  public static boolean isTable(Path file) {
    OutputFormat format = OutputFormat.of(file, OutputFormat.CSV);
    return format == OutputFormat.CSV || format == OutputFormat.TSV || format == OutputFormat.TEXT;
  }

  /**
   * Writes a row for each vertex: its name, and then its entry of each column, in the map's order.
   */
  public static void writeVertices(
      Path file, IntFunction<String> names, Map<String, double[]> columns) throws IOException {
    int vertices = columns.values().stream().mapToInt(column -> column.length).max().orElse(0);
    write(
        file,
        Stream.concat(Stream.of("vertex"), columns.keySet().stream()),
        table -> {
          for (int vertex = 0; vertex < vertices; vertex++) {
            table.print(asText(names.apply(vertex)));
            for (double[] column : columns.values()) {
              table.print(column[vertex]);
            }
            table.println();
          }
        });
  }

  /**
   * Writes a row for each entry of the first matrix: its source and target, and then its value in
   * each matrix.
   *
   * @param undirected whether the matrices are symmetric, and each pair is to be written once
   */
  public static void writeEdges(
      Path file,
      IntFunction<String> names,
      SequencedMap<String, CsrMatrix> columns,
      boolean undirected)
      throws IOException {
    write(
        file,
        Stream.concat(Stream.of("source", "target"), columns.keySet().stream()),
        table -> {
          for (StoredEntries edge = new StoredEntries(columns.firstEntry().getValue());
              edge.next(); ) {
            if (!undirected || edge.row <= edge.column()) {
              table.print(asText(names.apply(edge.row)));
              table.print(asText(names.apply(edge.column())));
              for (CsrMatrix column : columns.values()) {
                table.print(column.get(edge.row, edge.column()));
              }
              table.println();
            }
          }
        });
  }

  private static String asText(String name) {
    return FORMULA.matcher(name).matches() && !NUMBER.matcher(name).matches() ? "'" + name : name;
  }

  private static void write(Path file, Stream<String> header, Records records) throws IOException {
    if (!isTable(file)) {
      throw new IllegalArgumentException(
          file + ": this format cannot hold the vertices' names; name the file .csv or .tsv");
    }
    CSVFormat format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(OutputFormat.of(file, OutputFormat.CSV) == OutputFormat.TSV ? '\t' : ',')
            .setRecordSeparator('\n')
            .setHeader(header.toArray(String[]::new))
            .get();
    Packing.write(
        file,
        bytes -> {
          CSVPrinter table = format.print(new BufferedWriter(new OutputStreamWriter(bytes, UTF_8)));
          records.printTo(table);
          table.flush();
        });
  }
}
