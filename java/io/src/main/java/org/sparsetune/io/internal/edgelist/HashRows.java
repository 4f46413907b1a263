package org.sparsetune.io.internal.edgelist;

import java.util.Set;
import java.util.stream.Collectors;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.table.Preview;
import org.sparsetune.io.internal.table.Row;
import org.sparsetune.io.internal.table.Separator;
import org.sparsetune.io.internal.text.Cells;

/** Decides whether a row such as "#java python" is a comment or an edge. */
final class HashRows {
  private final Row first;
  private final boolean labelled;
  private final boolean numbers;
  private final boolean tabs;
  private final Set<String> names;

  HashRows(Row first, Preview body, EndColumns columns, Separator separator) {
    this.first = first;
    labelled = !columns.labels.texts.isEmpty();
    numbers = columns.holdNumbers;
    tabs = separator.symbol == '\t';
    names = body.rows().stream().flatMap(row -> row.cells().stream()).collect(Collectors.toSet());
  }

  boolean isComment(Row row) throws MatrixFormatException {
    boolean above = row.line() < first.line();
    if (Cells.isMissing(row.cell(0))) {
      return false; // a spreadsheet's #N/A
    }
    if ((above && labelled) || (numbers && !row.text().matches("\\s*+.\\d++[,;].*"))) {
      return true;
    }
    boolean likeEdge = tabs || row.cells().stream().anyMatch(names::contains);
    boolean mayBeTakenOut = numbers || names.contains(row.cell(0).substring(1));
    if (likeEdge && labelled && !mayBeTakenOut) {
      return false;
    }
    boolean likeProse = above || (row.text().contains(", ") && !first.text().contains(", "));
    if (likeProse && !likeEdge && !mayBeTakenOut) {
      return true;
    }
    throw row.error(
        row.quoted()
            + " may be a comment or an edge; say which with --hash-lines comments or edges");
  }
}
