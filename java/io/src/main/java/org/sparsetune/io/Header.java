package org.sparsetune.io;

import java.io.IOException;
import java.util.List;
import java.util.Locale;

/**
 * The banner and the size line of a Matrix Market file.
 *
 * @param entries how many entry lines must follow
 */
record Header(
    boolean coordinate, boolean pattern, Header.Mirror mirror, int rows, int cols, long entries) {
  /** What an entry off the diagonal says of its twin. */
  enum Mirror {
    NONE,
    SAME,
    NEGATED
  }

  private static final int MOST_ROWS = Integer.MAX_VALUE - 8;
  private static final long MOST_ENTRIES = 1L << 53;

  static Header read(Fields fields) throws IOException {
    if (!fields.nextLine()) {
      throw fields.error("the file is empty");
    }
    if (!fields.text(0).toLowerCase(Locale.ROOT).matches("%%?matrixmarket")) {
      throw fields.error(
          "a Matrix Market file is UTF-8 text, or gzip if named .gz, that starts with"
              + " %%MatrixMarket, but this starts with "
              + fields.quoted(0));
    }
    if (fields.count() != 5) {
      throw fields.error("expected a banner like '%%MatrixMarket matrix coordinate real general'");
    }
    word(fields, 1, "object", "matrix");
    boolean coordinate = word(fields, 2, "format", "coordinate", "array").equals("coordinate");
    if (fields.text(3).equalsIgnoreCase("complex")) {
      throw fields.error("the matrix is complex, and only real matrices are supported");
    }
    boolean pattern =
        word(fields, 3, "field", "real", "double", "integer", "pattern").equals("pattern");
    if (pattern && !coordinate) {
      throw fields.error("an array cannot be a pattern");
    }
    Mirror mirror =
        switch (word(
            fields, 4, "symmetry", "general", "symmetric", "skew-symmetric", "hermitian")) {
          case "general" -> Mirror.NONE;
          case "skew-symmetric" -> Mirror.NEGATED;
          default -> Mirror.SAME;
        };
    return readSize(fields, coordinate, pattern, mirror);
  }

  private static String word(Fields fields, int field, String what, String... allowed)
      throws MatrixFormatException {
    String word = fields.text(field).toLowerCase(Locale.ROOT);
    if (!List.of(allowed).contains(word)) {
      throw fields.error(
          "the %s is %s; expected %s"
              .formatted(what, fields.quoted(field), String.join(" or ", allowed)));
    }
    return word;
  }

  private static Header readSize(Fields fields, boolean coordinate, boolean pattern, Mirror mirror)
      throws IOException {
    String expected = coordinate ? "rows, columns and entries" : "rows and columns";
    if (!fields.nextDataLine()) {
      throw fields.error("the file ends before the size line (" + expected + ")");
    }
    if (fields.count() != (coordinate ? 3 : 2)) {
      throw fields.error(
          "expected the size line to give %s, but found %d fields"
              .formatted(expected, fields.count()));
    }
    int rows = (int) fields.whole(0, "row count", 0, MOST_ROWS);
    int cols = (int) fields.whole(1, "column count", 0, MOST_ROWS);
    if (mirror != Mirror.NONE && rows != cols) {
      throw fields.error("a symmetric matrix must be square, but this is " + rows + " x " + cols);
    }
    long entries =
        coordinate
            ? fields.whole(2, "entry count", 0, MOST_ENTRIES)
            : switch (mirror) {
              case NONE -> (long) rows * cols;
              case SAME -> rows * (rows + 1L) / 2;
              case NEGATED -> rows * (rows - 1L) / 2;
            };
    return new Header(coordinate, pattern, mirror, rows, cols, entries);
  }

  /** Returns the first row that an array lists of a column. */
  int firstRow(int column) {
    return switch (mirror) {
      case NONE -> 0;
      case SAME -> column;
      case NEGATED -> column + 1;
    };
  }
}
