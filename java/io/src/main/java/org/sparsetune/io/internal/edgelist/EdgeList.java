package org.sparsetune.io.internal.edgelist;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.sparsetune.io.EdgeListOptions;
import org.sparsetune.io.EdgeListSummary;
import org.sparsetune.io.GraphFile.HeaderRow;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Source;
import org.sparsetune.io.internal.graph.ListedEdges;
import org.sparsetune.io.internal.graph.ListedEdges.Description;
import org.sparsetune.io.internal.graph.ListedEdges.Indices;
import org.sparsetune.io.internal.graph.Vertices;
import org.sparsetune.io.internal.table.Direction;
import org.sparsetune.io.internal.table.Labels;
import org.sparsetune.io.internal.table.OtherTexts;
import org.sparsetune.io.internal.table.Preview;
import org.sparsetune.io.internal.table.Row;
import org.sparsetune.io.internal.table.Rows;
import org.sparsetune.io.internal.text.Cells;

/**
 * Reads one edge to a row, as SNAP, KONECT, R, pandas and spreadsheets write them. Where a file
 * could mean two graphs, it stops and names the option that settles the doubt.
 */
public final class EdgeList {
  private final EdgeListOptions options;
  private final Rows rows;

  private final FirstRow first;
  private final EndColumns columns;
  private final Direction direction;
  private final HashRows hashRows;
  private final EdgeValues values;
  private final Vertices vertices;
  private final ListedEdges edges;
  private final List<Row> repeatedHeaders = new ArrayList<>();

  /** Judges the layout from the first rows. */
  public EdgeList(Source source, Rows rows, EdgeListOptions options, EdgeValues.Use use)
      throws IOException {
    this.options = options;
    this.rows = rows;
    OtherTexts.refuseBySignature(source, rows.opening, options.namesColumns());
    Preview preview = rows.preview();
    if (!options.namesColumns()) {
      OtherTexts.refuseTable(preview, rows.atEnd());
    }
    OtherTexts.refuseNodesAndFreedoms(source, preview.first());
    first = new FirstRow(preview, options);
    Preview body = new Preview(preview.rows().stream().filter(row -> !isLikeHeader(row)).toList());
    columns = new EndColumns(first.row, labels(), body, options, use);
    direction = new Direction(rows.preamble, columns.labels);
    hashRows = new HashRows(first.row, body, columns, rows.separator);
    values = new EdgeValues(use, columns, options, direction, rows.separator);
    vertices = new Vertices(source);
    edges = new ListedEdges(source, values.column >= 0);
  }

  private boolean isLikeHeader(Row row) {
    return first.isHeader && row.cells().equals(first.row.cells());
  }

  /** SNAP, STRING and NumPy put the header in the last comment. */
  private List<String> labels() {
    if (first.isHeader) {
      return first.row.cells();
    }
    List<String> cells = rows.lastComment();
    // People also label a column of row numbers "#".
    boolean fits =
        cells.size() == first.row.width()
            && (cells.getFirst().isEmpty() || new Labels(cells).isSurelyHeader());
    return fits ? cells : List.of();
  }

  public ListedEdges read(int threads) throws IOException {
    try (rows) {
      for (Row row : rows.firstRows()) {
        take(row);
      }
      if (!rows.atEnd() && !direction.isGivenByRow()) {
        long header = first.isHeader ? Vertices.key(first.row.cell(columns.source)) : 0;
        PlainRows.Layout layout =
            new PlainRows.Layout(rows.separator.symbol, columns, values, header, vertices, edges);
        rows.splitAhead(fields -> new PlainRows(fields, layout), threads);
      }
      rows.takePlainRows();
      for (Row row; (row = rows.next()) != null; rows.takePlainRows()) {
        take(row);
      }
    }
    confirmFirstRow();
    boolean undirected = direction.isUndirected();
    for (int k = direction.bothWays.nextSetBit(0);
        k >= 0 && !undirected;
        k = direction.bothWays.nextSetBit(k + 1)) {
      edges.add(edges.to[k], edges.from[k], edges.value(k));
    }
    Vertices names =
        direction.bipartite ? vertices.splitSides(edges) : vertices.mergeSpellings(edges);
    return edges.describe(
        new Description(
            names.count(), names, undirected, direction.reason(), summary(), indices()));
  }

  private void confirmFirstRow() throws MatrixFormatException {
    int source = vertices.exactIndexOf(first.row.cell(columns.source));
    int target = vertices.exactIndexOf(first.row.cell(columns.target));
    boolean namesRecur =
        (source >= 0 || target >= 0)
            && laterEnds(first.isHeader ? 0 : 1).anyMatch(end -> end == source || end == target);
    if (namesRecur) {
      // The labels are also vertices, so these rows are edges after all.
      for (Row row : repeatedHeaders) {
        addEdge(row);
      }
      repeatedHeaders.clear();
    }
    if (edges.size == 0) {
      throw rows.empty();
    }
    first.confirm(columns, namesRecur);
    if (options.header() == HeaderRow.DETECT
        && !direction.isDeclaredInComment()
        && columns.labels.texts.isEmpty()) {
      OtherTexts.refuseCounts(first.row, edges.size - 1, () -> laterEnds(1).mapToObj(vertices));
    }
  }

  private IntStream laterEnds(int firstEdge) {
    int from = Math.min(firstEdge, edges.size);
    return IntStream.concat(
        Arrays.stream(edges.from, from, edges.size), Arrays.stream(edges.to, from, edges.size));
  }

  /** Three bare columns of numbers are MATLAB's triplets. */
  private Indices indices() {
    List<Labels.Pair> pairs = columns.labels.pairs();
    boolean entries =
        pairs.isEmpty()
            ? values.column >= 0
            : pairs.getFirst().naming() == Labels.Naming.ROW_COLUMN;
    // A stray word among the indices of entries is a fault, and does not make them all names.
    boolean indices =
        entries
            ? columns.body.holdsMostlyNumbers(columns.source)
                && columns.body.holdsMostlyNumbers(columns.target)
            : columns.holdNumbers;
    if (!indices || direction.bipartite) {
      return Indices.AS_NUMBERED;
    }
    if (OtherTexts.isFiniteElementMatrix(edges.source)) {
      return Indices.SYMMETRIC;
    }
    return entries && !direction.isDeclaredInComment() && !direction.isUndirected()
        ? Indices.RECTANGULAR
        : Indices.SQUARE;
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
    if (edges.size > 0 && Cells.isNumber(columns.body.first().cell(columns.source))) {
      row.refuseTotal(columns.source);
    }
    if (isAbsent(from) || isAbsent(to)) {
      throw shapeError(row, "expected the two ends of an edge, but found " + row.quoted());
    }
    if (!hasRightWidth(row)) {
      throw shapeError(
          row,
          "this row has %d columns, but the first has %d; a name that holds a separator needs quotes"
              .formatted(row.width(), columns.width));
    }
    edges.add(vertices.number(from), vertices.number(to), values.of(row));
    direction.add(row);
  }

  private boolean isAbsent(String name) {
    return name.isEmpty()
        || (columns.holdNumbers && !Character.isDigit(name.charAt(0)) && Cells.isMissing(name));
  }

  /** In CSV a row may leave out its last cells, or add a weight. */
  private boolean hasRightWidth(Row row) {
    if (rows.separator.isBlank()) {
      return row.width() == columns.width;
    }
    return row.width() <= columns.width
        || (row.width() == 3
            && (columns.holdNumbers || options.namesColumns() || !Cells.isWord(row.cell(2))));
  }

  private MatrixFormatException shapeError(Row row, String cause) {
    String metis = ". If this is a METIS file, name it .graph to learn what is wrong with it";
    return row.error(cause + (OtherTexts.isCounts(first.row) ? metis : ""));
  }

  private EdgeListSummary summary() {
    return new EdgeListSummary(
        columns.column(columns.source),
        columns.column(columns.target),
        direction.reason(),
        values.column < 0 ? null : columns.column(values.column),
        IntStream.of(columns.weights())
            .filter(column -> column != values.column)
            .mapToObj(columns::column)
            .toList(),
        first.isHeader ? 1L + repeatedHeaders.size() : 0,
        rows.commentRows,
        rows.blankRows());
  }
}
