package org.sparsetune.io.internal.table;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.sparsetune.io.internal.text.Cells;

/** The first rows of an edge list, from which its layout is judged. */
public record Preview(List<Row> rows) {
  /** A date, a time of day, a year or a Unix time. */
  private static final Pattern TIME =
      Pattern.compile(
          "\\d{1,4}([-/.])\\w++\\1\\d{2,4}([ T].*)?|\\d\\d?:\\d\\d.*|(19|20)\\d\\d(\\d{4})?|1\\d{9}(\\d{3})?");

  public Row first() {
    return rows.getFirst();
  }

  public Preview withoutFirst() {
    return new Preview(rows.subList(1, rows.size()));
  }

  public List<String> column(int column) {
    return rows.stream().map(row -> row.cell(column)).toList();
  }

  public int leastWidth() {
    return rows.stream().mapToInt(Row::width).min().orElse(0);
  }

  public boolean holdsNumbers(int column) {
    return holdsOnly(column, Cells::isNumber);
  }

  /** Whether the column is meant to hold numbers, though some cells may have a fault. */
  public boolean holdsMostlyNumbers(int column) {
    return 2 * column(column).stream().filter(Cells::isNumber).count() > rows.size();
  }

  public boolean holdsTimes(int column) {
    return holdsOnly(column, TIME.asMatchPredicate());
  }

  private boolean holdsOnly(int column, Predicate<String> kind) {
    List<String> given =
        column(column).stream().filter(cell -> !cell.isEmpty() && !Cells.isMissing(cell)).toList();
    return !given.isEmpty() && given.stream().allMatch(kind);
  }

  public boolean hasWords(int column) {
    return column(column).stream().anyMatch(Cells::isWord);
  }

  public boolean hasFractions(int column) {
    return column(column).stream().anyMatch(Cells::isFraction);
  }

  public int distinct(int column) {
    return new HashSet<>(column(column)).size();
  }

  public boolean shareNames(int column, int other) {
    return !Collections.disjoint(new HashSet<>(column(column)), column(other));
  }

  /** Whether some cell is this name but for its digits, as "user17" is to "user1". */
  public boolean hasNameLike(String name) {
    String shape = name.replaceAll("\\d++", "0");
    return rows.stream()
        .flatMap(row -> row.cells().stream())
        .anyMatch(cell -> cell.replaceAll("\\d++", "0").equals(shape));
  }

  /** Whether the column could number the rows, some of which may have been filtered out. */
  public boolean mayNumberRows(int column) {
    List<String> cells = column(column);
    return !cells.isEmpty()
        && cells.stream().allMatch(cell -> cell.matches("\\d{1,9}"))
        && IntStream.range(1, cells.size())
            .allMatch(i -> Integer.parseInt(cells.get(i - 1)) < Integer.parseInt(cells.get(i)));
  }
}
