package org.sparsetune.io;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The first rows of an edge list, from which its layout is judged. */
record Preview(List<Row> rows) {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d++([.,]\\d*+)?|\\.\\d++)([eE][+-]?\\d++)?");
  private static final Pattern MISSING =
      Pattern.compile(
          "(?i)#?n/?a|<na>|nan|null|none|\\\\N|[-?]|#(ref!|value!|num!|null!|div/0!|name\\?)");
  private static final Pattern WORD =
      Pattern.compile("(?is)(?!(inf|true|false|unknown)$)[^\\p{L}\\d{]*+\\p{L}.*");

  /** A date, a time of day, a year or a Unix time. */
  private static final Pattern TIME =
      Pattern.compile(
          "\\d{1,4}([-/.])\\w++\\1\\d{2,4}([ T].*)?|\\d\\d?:\\d\\d.*|(19|20)\\d\\d(\\d{4})?|1\\d{9}(\\d{3})?");

  static boolean isNumber(String cell) {
    return NUMBER.matcher(cell).matches();
  }

  static boolean isMissing(String cell) {
    return MISSING.matcher(cell).matches();
  }

  /** Whether the cell is text, as opposed to a number, a date, an amount or a missing value. */
  static boolean isWord(String cell) {
    return WORD.matcher(cell).matches() && !isMissing(cell);
  }

  Row first() {
    return rows.getFirst();
  }

  Preview withoutFirst() {
    return new Preview(rows.subList(1, rows.size()));
  }

  List<String> column(int column) {
    return rows.stream().map(row -> row.cell(column)).toList();
  }

  int leastWidth() {
    return rows.stream().mapToInt(Row::width).min().orElse(0);
  }

  boolean holdsNumbers(int column) {
    return holdsOnly(column, Preview::isNumber);
  }

  /** Whether the column is meant to hold numbers, though some cells may have a fault. */
  boolean holdsMostlyNumbers(int column) {
    return 2 * column(column).stream().filter(Preview::isNumber).count() > rows.size();
  }

  boolean holdsTimes(int column) {
    return holdsOnly(column, TIME.asMatchPredicate());
  }

  private boolean holdsOnly(int column, Predicate<String> kind) {
    List<String> given =
        column(column).stream().filter(cell -> !cell.isEmpty() && !isMissing(cell)).toList();
    return !given.isEmpty() && given.stream().allMatch(kind);
  }

  boolean hasWords(int column) {
    return column(column).stream().anyMatch(Preview::isWord);
  }

  boolean hasFractions(int column) {
    return column(column).stream().anyMatch(Vertices::isFraction);
  }

  int distinct(int column) {
    return new HashSet<>(column(column)).size();
  }

  boolean shareNames(int column, int other) {
    return !Collections.disjoint(new HashSet<>(column(column)), column(other));
  }

  /** Whether some cell is this name but for its digits, as "user17" is to "user1". */
  boolean hasNameLike(String name) {
    String shape = name.replaceAll("\\d++", "0");
    return rows.stream()
        .flatMap(row -> row.cells().stream())
        .anyMatch(cell -> cell.replaceAll("\\d++", "0").equals(shape));
  }

  /** Whether the column could number the rows, some of which may have been filtered out. */
  boolean mayNumberRows(int column) {
    List<String> cells = column(column);
    return !cells.isEmpty()
        && cells.stream().allMatch(cell -> cell.matches("\\d{1,9}"))
        && IntStream.range(1, cells.size())
            .allMatch(i -> Integer.parseInt(cells.get(i - 1)) < Integer.parseInt(cells.get(i)));
  }
}
