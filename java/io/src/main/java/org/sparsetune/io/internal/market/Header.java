package org.sparsetune.io.internal.market;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.entries.Shape;
import org.sparsetune.io.internal.text.Fields;
import org.sparsetune.io.internal.text.Text;

/**
 * The banner, the comments and the size line of a Matrix Market file.
 *
 * @param indices how many an entry has: 0 in an array, 1 in a sparse vector, and else 2
 */
public record Header(int indices, boolean pattern, Shape shape, List<String> comments) {
  private static final int MOST_COMMENTS = 200;
  private static final int LONGEST_COMMENT = 1024;

  public static boolean isBanner(Fields fields) {
    return fields.text(0).toLowerCase(Locale.ROOT).matches("%%?matrixmarket");
  }

  /** Reads on from the banner. */
  public static Header read(Text text, Fields fields, boolean takesComplex) throws IOException {
    if (fields.count() != 5 || !isBanner(fields)) {
      throw fields.error("expected a banner like '%%MatrixMarket matrix coordinate real general'");
    }
    boolean vector = word(fields, 1, "object", "matrix", "vector").equals("vector");
    boolean coordinate = word(fields, 2, "format", "coordinate", "array").equals("coordinate");
    boolean complex = fields.text(3).equalsIgnoreCase("complex");
    if (complex && !takesComplex) {
      throw fields.error(Shape.COMPLEX);
    }
    boolean pattern =
        word(
                fields,
                3,
                "field",
                "real",
                "double",
                "float",
                "integer",
                "unsigned-integer",
                "pattern",
                "complex")
            .equals("pattern");
    if (pattern && !coordinate) {
      throw fields.error("an array cannot be a pattern");
    }
    Shape.Mirror mirror =
        switch (word(
            fields, 4, "symmetry", "general", "symmetric", "skew-symmetric", "hermitian")) {
          case "general" -> Shape.Mirror.NONE;
          case "skew-symmetric" -> Shape.Mirror.NEGATED;
          case "hermitian" -> complex ? Shape.Mirror.CONJUGATED : Shape.Mirror.SAME;
          default -> Shape.Mirror.SAME;
        };
    List<String> comments = new ArrayList<>();
    while (text.nextLine(fields)) {
      if (!fields.isComment()) {
        // Some programs give a vector both sizes of a matrix.
        int sizes = vector && fields.count() == (coordinate ? 2 : 1) ? 1 : 2;
        Shape shape = readSize(fields, sizes, coordinate, mirror, complex);
        return new Header(coordinate ? sizes : 0, pattern, shape, comments);
      }
      if (comments.size() < MOST_COMMENTS) {
        String line = fields.wholeLine().strip();
        comments.add(line.substring(1, Math.min(line.length(), LONGEST_COMMENT)));
      }
    }
    throw fields.error("the file ends before the size line");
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

  private static Shape readSize(
      Fields fields, int sizes, boolean coordinate, Shape.Mirror mirror, boolean complex)
      throws IOException {
    if (fields.count() != sizes + (coordinate ? 1 : 0)) {
      throw fields.error(
          "expected the size line to give %s, but found %d fields"
              .formatted(
                  coordinate ? "rows, columns and entries" : "rows and columns", fields.count()));
    }
    int rows = (int) fields.whole(0, "row count", 0, Shape.MOST_ROWS);
    int cols = sizes == 1 ? 1 : (int) fields.whole(1, "column count", 0, Shape.MOST_ROWS);
    long entries =
        coordinate
            ? fields.whole(sizes, "entry count", 0, Shape.MOST_ENTRIES)
            : switch (mirror) {
              case NONE -> (long) rows * cols;
              case SAME, CONJUGATED -> rows * (rows + 1L) / 2;
              case NEGATED -> rows * (rows - 1L) / 2;
            };
    return new Shape(rows, cols, entries, mirror, complex);
  }

  boolean coordinate() {
    return indices > 0;
  }

  /** Returns the first row that an array lists of a column. */
  int firstRow(int column) {
    return switch (shape.mirror()) {
      case NONE -> 0;
      case SAME, CONJUGATED -> column;
      case NEGATED -> column + 1;
    };
  }

  public String wrongCount(long found) {
    return "the size line announces " + shape.entries() + " entries, but the file has " + found;
  }
}
