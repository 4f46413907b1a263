package org.sparsetune.io;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads Harwell-Boeing and Rutherford-Boeing files, which hold compressed columns. */
final class HarwellBoeing {
  private static final Pattern LINE_COUNTS =
      Pattern.compile("\\s*+\\d++(?:\\s++\\d++){3}(?:\\s++(\\d++))?\\s*+");
  private static final Pattern TYPE = Pattern.compile("(?i)[RCIPQ][URSHZ][AE]");

  private HarwellBoeing() {}

  /** Reads on from the first line that is not blank. */
  static void read(Text text, Fields fields, Sink sink) throws IOException {
    MatrixFormatException unknown =
        fields.error(
            "expected %%MatrixMarket, or a Harwell-Boeing or Rutherford-Boeing header, but this starts with "
                + fields.quoted(0));
    String title = "";
    String counts = fields.wholeLine();
    // The title may be blank.
    for (int line = 0; text.nextLine(fields) && line < 2; line++) {
      Matcher matcher = LINE_COUNTS.matcher(counts);
      if (matcher.matches() && TYPE.matcher(fields.text(0)).matches()) {
        boolean rightHandSides = matcher.group(1) != null && !matcher.group(1).matches("0+");
        readFromType(text, fields, title.strip(), rightHandSides, sink);
        return;
      }
      title = counts;
      counts = fields.wholeLine();
    }
    throw unknown;
  }

  private static void readFromType(
      Text text, Fields fields, String title, boolean rightHandSides, Sink sink)
      throws IOException {
    String type = fields.text(0).toUpperCase(Locale.ROOT);
    boolean pattern = type.charAt(0) == 'P' || type.charAt(0) == 'Q';
    Shape shape = readShape(fields, type);
    Optional<String> objection =
        shape
            .objection(text.source.size(), pattern ? 12 : 20)
            .or(() -> sink.begin(shape, title.isEmpty() ? List.of() : List.of(title)));
    if (objection.isPresent()) {
      throw fields.error(objection.get());
    }
    List<FortranFormat> formats =
        text.nextLine(fields) ? FortranFormat.parseAll(fields.wholeLine()) : List.of();
    if (formats.size() < (pattern || shape.entries() == 0 ? 2 : 3)) {
      throw fields.error(
          "expected the Fortran formats of pointers, indices and values, like (16I5) (16I5) (4E20.12)");
    }
    if (rightHandSides) {
      text.nextLine(fields); // describes them
    }
    // Both lists grow as they are read, so a header that claims too much costs no memory.
    IntStream.Builder rows = IntStream.builder();
    PrimitiveIterator.OfInt lengths =
        readLengths(
            new FortranSection(text, fields, formats.get(0), "pointer", shape.cols() + 1L), shape);
    FortranSection indices =
        new FortranSection(text, fields, formats.get(1), "row", shape.entries());
    for (long k = 0; k < shape.entries(); k++) {
      rows.add((int) indices.nextWhole(1, shape.rows()) - 1);
    }
    FortranSection values =
        new FortranSection(
            text, fields, formats.get(Math.min(2, formats.size() - 1)), "value", shape.entries());
    Batch batch = new Batch(shape.mirror());
    PrimitiveIterator.OfInt rowOf = rows.build().iterator();
    for (int column = 0; column < shape.cols(); column++) {
      for (int left = lengths.nextInt(); left > 0; left--) {
        batch.add(rowOf.nextInt(), column, pattern ? 1 : values.nextReal(), sink);
      }
    }
    sink.drain(batch);
    while (text.fill(fields)) {
      // Right-hand sides are not wanted, but the checksum of a packed file comes after them.
    }
  }

  private static Shape readShape(Fields fields, String type) throws MatrixFormatException {
    if (type.charAt(0) == 'C') {
      throw fields.error(Shape.COMPLEX);
    }
    if (type.charAt(2) == 'E') {
      throw fields.error(
          "the matrix is a list of finite elements, and only assembled ones are supported");
    }
    if (fields.count() < 4) {
      throw fields.error("expected the type, then rows, columns and entries");
    }
    return new Shape(
        (int) fields.whole(1, "row count", 0, Shape.MOST_ROWS),
        (int) fields.whole(2, "column count", 0, Shape.MOST_ROWS),
        fields.whole(3, "entry count", 0, Shape.MOST_ENTRIES),
        switch (type.charAt(1)) {
          case 'S', 'H' -> Shape.Mirror.SAME;
          case 'Z' -> Shape.Mirror.NEGATED;
          default -> Shape.Mirror.NONE;
        });
  }

  private static PrimitiveIterator.OfInt readLengths(FortranSection pointers, Shape shape)
      throws IOException {
    IntStream.Builder lengths = IntStream.builder();
    long last = shape.entries() + 1;
    long start = pointers.nextWhole(shape.cols() == 0 ? last : 1, 1);
    for (int column = 0; column < shape.cols(); column++) {
      long end =
          pointers.nextWhole(
              column == shape.cols() - 1 ? last : start, Math.min(last, start + Integer.MAX_VALUE));
      lengths.add((int) (end - start));
      start = end;
    }
    return lengths.build().iterator();
  }
}
