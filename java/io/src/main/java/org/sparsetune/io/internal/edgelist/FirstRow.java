package org.sparsetune.io.internal.edgelist;

import java.util.List;
import java.util.stream.IntStream;
import org.sparsetune.io.EdgeListOptions;
import org.sparsetune.io.GraphFile.HeaderRow;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.table.Labels;
import org.sparsetune.io.internal.table.Labels.Naming;
import org.sparsetune.io.internal.table.Labels.Pair;
import org.sparsetune.io.internal.table.Preview;
import org.sparsetune.io.internal.table.Row;
import org.sparsetune.io.internal.table.Separator;
import org.sparsetune.io.internal.text.Cells;

/** Decides whether an edge list's first row is a header or an edge. */
final class FirstRow {
  private static final int MOST_TITLE_ROWS = 5;

  final Row row;
  final boolean isHeader;

  private final Preview below;
  private final boolean settled;

  FirstRow(Preview preview, EdgeListOptions options) throws MatrixFormatException {
    row = preview.first();
    below = preview.withoutFirst();
    boolean detect = options.header() == HeaderRow.DETECT;
    boolean labelled = labelsTheEnds(row, below);
    if (detect && !labelled) {
      refuseTitle();
    }
    boolean named = EndColumns.areLabels(options);
    settled = !detect || labelled || named;
    isHeader =
        detect ? labelled || named || standsOverNumbers() : options.header() == HeaderRow.PRESENT;
  }

  /** "user1,user2" is an edge where other rows have names such as "user3". */
  private static boolean labelsTheEnds(Row row, Preview below) {
    List<Pair> pairs = new Labels(row.cells()).pairs();
    if (pairs.isEmpty()) {
      return false;
    }
    Pair pair = pairs.getFirst();
    if (pair.naming() == Naming.ROW_COLUMN) {
      return below.holdsNumbers(pair.target());
    }
    return (pair.naming() != Naming.NUMBERED && !pair.hasFurtherWords())
        || !(below.hasNameLike(row.cell(pair.source()))
            || below.hasNameLike(row.cell(pair.target())));
  }

  /** A title has other separators than the header below it, or none. */
  private void refuseTitle() throws MatrixFormatException {
    for (Row next : below.rows().subList(0, Math.min(MOST_TITLE_ROWS, below.rows().size()))) {
      List<Pair> pairs =
          new Labels(Separator.of(next.text()).splitIgnoringQuotes(next.text())).pairs();
      if (!pairs.isEmpty() && pairs.getFirst().isPlain()) {
        throw next.error(
            next.quoted()
                + " seems to be the header; remove the rows above it or start them with #."
                + " If it is an edge, give --header present or absent");
      }
    }
  }

  private boolean standsOverNumbers() {
    List<String> cells = row.cells();
    if (cells.size() >= 3 && cells.getFirst().isEmpty()) {
      return Cells.isWord(cells.get(2)) || Labels.isPandasHeader(cells.subList(1, cells.size()));
    }
    if (!areNewWords(0, 1)) {
      return false;
    }
    if (row.width() == 2) {
      return below.holdsNumbers(0) && (below.holdsNumbers(1) || below.leastWidth() == 3);
    }
    return IntStream.range(0, row.width())
        .filter(column -> Cells.isWord(row.cell(column)))
        .anyMatch(column -> below.holdsNumbers(column) || below.holdsTimes(column));
  }

  private boolean areNewWords(int... columns) {
    return IntStream.of(columns)
        .mapToObj(row::cell)
        .allMatch(cell -> Cells.isWord(cell) && !below.hasNameLike(cell));
  }

  /**
   * Stops if the whole file leaves the decision in doubt.
   *
   * @param namesRecur whether a later edge has one of the row's two names
   */
  void confirm(EndColumns columns, boolean namesRecur) throws MatrixFormatException {
    if (settled || below.rows().isEmpty()) {
      return;
    }
    boolean doubtful =
        isHeader
            ? namesRecur && areNewWords(columns.source, columns.target)
            : namesRecur ? hasLabelOverFractions() : mayBeLabels(columns);
    if (doubtful) {
      throw row.error(
          "the first row, "
              + row.quoted()
              + ", may be a header or an edge; say which with --header present or absent");
    }
  }

  private boolean mayBeLabels(EndColumns columns) {
    if (Labels.isPandasHeader(row.cells())) {
      return !Separator.of(row.text()).isBlank() || below.hasWords(0);
    }
    return areNewWords(columns.source, columns.target)
        && row.cells().stream().allMatch(Cells::isWord);
  }

  /** As in "0,1,2" above "1,2,0.5": pandas gives a point to every number in a column of floats. */
  private boolean hasLabelOverFractions() {
    return Labels.isPandasHeader(row.cells())
        && below.column(2).stream().allMatch(cell -> cell.contains(".") || Cells.isWord(cell));
  }
}
