package org.sparsetune.io;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.GraphFile.HeaderRow;

/**
 * Reads one edge to a row, as SNAP, KONECT, R, pandas and spreadsheets write them. Where a file
 * could mean two graphs, it stops and names the option that settles the doubt.
 */
final class EdgeList {
  private final EdgeListOptions options;
  private final Rows rows;
  private final List<Row> firstRows;
  private final FirstRow first;
  private final EndColumns columns;
  private final Direction direction;
  private final HashRows hashRows;
  private final Vertices vertices = new Vertices();
  private final Batch edges = new Batch(Shape.Mirror.NONE);
  private final List<Row> repeatedHeaders = new ArrayList<>();
  private boolean firstNamesRecur;
  private long cellsBelowFirst;

  /** Judges the layout from the first rows. */
  EdgeList(Source source, EdgeListOptions options) throws IOException {
    this.options = options;
    rows = new Rows(source, options.hashLines());
    OtherFormats.refuseBySignature(source, rows.opening, options.namesColumns());
    firstRows = rows.firstRows();
    Preview preview = new Preview(firstRows.stream().filter(row -> !row.mayBeComment()).toList());
    if (preview.rows().isEmpty()) {
      throw rows.noEdges();
    }
    if (!options.namesColumns()) {
      OtherFormats.refuseTable(preview, rows.atEnd());
    }
    first = new FirstRow(preview, options);
    Preview body = new Preview(preview.rows().stream().filter(row -> !isLikeHeader(row)).toList());
    columns = new EndColumns(first.row, labels(), body, options);
    direction = new Direction(rows.preamble, columns.labels);
    hashRows = new HashRows(first.row, body, columns, rows.separator);
  }

  private boolean isLikeHeader(Row row) {
    return first.isHeader && row.cells().equals(first.row.cells());
  }

  /** SNAP, STRING and NumPy put the header in the last comment. */
  private List<String> labels() {
    if (first.isHeader || rows.preamble.isEmpty()) {
      return first.isHeader ? first.row.cells() : List.of();
    }
    List<String> cells = rows.separator.splitIgnoringQuotes(rows.preamble.getLast().substring(1));
    boolean fits = cells.size() == first.row.width() && new Labels(cells).isSurelyHeader();
    return fits ? cells : List.of();
  }

  GraphFile read(int threads) throws IOException {
    for (Row row : firstRows) {
      take(row);
    }
    for (Row row; (row = rows.next()) != null; ) {
      take(row);
    }
    if (firstNamesRecur) {
      // The labels are also vertices, so these rows are edges after all.
      for (Row row : repeatedHeaders) {
        addEdge(row);
      }
      repeatedHeaders.clear();
    }
    if (edges.size == 0) {
      throw rows.noEdges();
    }
    first.confirm(columns, firstNamesRecur);
    if (options.header() == HeaderRow.DETECT && !direction.isDeclaredInComment()) {
      OtherFormats.refuseCounts(first.row, edges.size - 1, cellsBelowFirst, laterNames());
    }
    List<String> names = vertices.mergeSpellings(edges).names;
    return new GraphFile(
        matrix(names.size(), threads), direction.isUndirected(), names::get, summary());
  }

  private void take(Row row) throws MatrixFormatException {
    if (row.mayBeComment() && hashRows.isComment(row)) {
      rows.commentRows++;
    } else if (!isLikeHeader(row)) {
      addEdge(row);
    } else if (row.line() != first.row.line()) {
      repeatedHeaders.add(row);
    }
  }

  private void addEdge(Row row) throws MatrixFormatException {
    String from = row.cell(columns.source);
    String to = row.cell(columns.target);
    if (isAbsent(from) || isAbsent(to)) {
      throw shapeError(row, "expected the two ends of an edge, but found " + row.quoted());
    }
    if (!hasRightWidth(row)) {
      throw shapeError(
          row,
          "this row has %d columns, but the first has %d; a name that holds a separator needs quotes"
              .formatted(row.width(), columns.width));
    }
    if (row.line() != first.row.line()) {
      firstNamesRecur |= isInFirstRow(from) || isInFirstRow(to);
      cellsBelowFirst += row.width();
    }
    edges.add(
        vertices.number(direction.bipartite ? "left " + from : from),
        vertices.number(direction.bipartite ? "right " + to : to),
        1);
    direction.add(row);
  }

  private boolean isAbsent(String name) {
    return name.isEmpty()
        || (columns.holdNumbers && !Character.isDigit(name.charAt(0)) && Preview.isMissing(name));
  }

  private boolean isInFirstRow(String name) {
    return name.equals(first.row.cell(columns.source))
        || name.equals(first.row.cell(columns.target));
  }

  /** In CSV a row may leave out its last cells, or add a weight. */
  private boolean hasRightWidth(Row row) {
    if (rows.separator.isBlank()) {
      return row.width() == columns.width;
    }
    return row.width() <= columns.width
        || (row.width() == 3
            && (columns.holdNumbers || options.namesColumns() || !Preview.isWord(row.cell(2))));
  }

  private Stream<String> laterNames() {
    return IntStream.range(1, edges.size)
        .flatMap(k -> IntStream.of(edges.rows[k], edges.columns[k]))
        .mapToObj(vertices.names::get);
  }

  private MatrixFormatException shapeError(Row row, String cause) {
    String metis = ". METIS files and other adjacency lists are not read";
    return row.error(cause + (OtherFormats.isCounts(first.row) ? metis : ""));
  }

  private CsrMatrix matrix(int size, int threads) {
    if (!direction.isUndirected()) {
      direction.bothWays.stream().forEach(k -> edges.add(edges.columns[k], edges.rows[k], 1));
    }
    return CsrMatrix.builder(size, size)
        .addAll(edges.rows, edges.columns, edges.values, edges.size)
        .finish(threads);
  }

  private EdgeListSummary summary() {
    return new EdgeListSummary(
        columns.column(columns.source),
        columns.column(columns.target),
        direction.reason(),
        columns.weights(),
        first.isHeader ? 1L + repeatedHeaders.size() : 0,
        rows.commentRows,
        rows.blankRows());
  }
}
