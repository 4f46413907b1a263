package org.sparsetune.io.internal.boeing;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.PrimitiveIterator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.entries.ComplexSink;
import org.sparsetune.io.internal.entries.MatrixSink;
import org.sparsetune.io.internal.entries.Shape;
import org.sparsetune.io.internal.entries.Sink;
import org.sparsetune.io.internal.text.Fields;
import org.sparsetune.io.internal.text.Text;

/**
 * Reads Harwell-Boeing and Rutherford-Boeing files, which hold compressed columns. If the former
 * has right-hand sides, they are the vector that it holds.
 */
public final class HarwellBoeing {
  private static final Pattern LINE_COUNTS =
      Pattern.compile("\\s*+\\d++(?:\\s++\\d++){3}(?:\\s++(\\d++))?\\s*+");
  private static final Pattern TYPE = Pattern.compile("(?i)[RCIPQ][URSHZ][AE]");

  private final Text text;
  private final Fields fields;

  /** Of pointers, indices, values unless the matrix is a pattern, and any right-hand sides. */
  private List<FortranFormat> formats = List.of();

  private HarwellBoeing(Text text, Fields fields) {
    this.text = text;
    this.fields = fields;
  }

  /** Reads on from the first line that is not blank. */
  public static void read(Text text, Fields fields, Sink sink) throws IOException {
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
        new HarwellBoeing(text, fields).readFromType(title.strip(), rightHandSides, sink);
        return;
      }
      title = counts;
      counts = fields.wholeLine();
    }
    throw unknown;
  }

  private void readFromType(String title, boolean rightHandSides, Sink wanted) throws IOException {
    String type = fields.text(0).toUpperCase(Locale.ROOT);
    boolean pattern = type.charAt(0) == 'P' || type.charAt(0) == 'Q';
    Shape shape = readShape(fields, type);
    Sink sink =
        rightHandSides && wanted.wantsVector()
            ? new ComplexSink(new MatrixSink(), new MatrixSink())
            : wanted;
    List<String> comments = title.isEmpty() ? List.of() : List.of(title);
    sink.begin(shape, comments, text.source.size(), pattern ? 12 : 20, fields::error);
    formats = text.nextLine(fields) ? FortranFormat.parseAll(fields.wholeLine()) : List.of();
    if (formats.size() < (pattern || shape.entries() == 0 ? 2 : 3)) {
      throw fields.error(
          "expected the Fortran formats of pointers, indices and values, like (16I5) (16I5) (4E20.12)");
    }
    Shape sides = rightHandSides ? describeRightHandSides(shape) : null;
    boolean compressed = sides != null && Character.toUpperCase(fields.firstCharacter()) == 'M';
    readColumns(shape, pattern ? null : formats.get(Math.min(2, formats.size() - 1)), sink);
    if (sides != null) {
      readRightHandSides(sides, compressed, wanted.rightHandSides());
    }
    // Guesses and solutions may follow, and then the checksum of a packed file.
    text.source.verify();
  }

  private Shape describeRightHandSides(Shape matrix) throws IOException {
    if (!text.nextLine(fields) || fields.count() < 2) {
      throw fields.error("expected the type and the count of the right-hand sides, like 'F 1 0'");
    }
    int last = fields.count() - 1;
    int first = fields.text(1).matches("\\d++") ? 1 : 2; // the type may be "F X"
    return new Shape(
        matrix.rows(),
        (int) fields.whole(Math.min(first, last), "count of right-hand sides", 0, Shape.MOST_ROWS),
        last > first ? fields.whole(last, "entry count", 0, Shape.MOST_ENTRIES) : 0,
        Shape.Mirror.NONE,
        matrix.complex());
  }

  private void readRightHandSides(Shape sides, boolean compressed, Sink sink) throws IOException {
    if (compressed) {
      sink.begin(text.source, sides, text.source.size(), 20);
      readColumns(sides, formats.getLast(), sink);
    } else {
      long count = (long) sides.rows() * sides.cols();
      Sink.Values values = values(formats.getLast(), "right-hand side", count, sides);
      sink.takeDense(
          text.source, sides.rows(), sides.cols(), true, values, sides.complex() ? values : null);
    }
  }

  /** A pattern has no format for its values. */
  private void readColumns(Shape shape, @Nullable FortranFormat valueFormat, Sink sink)
      throws IOException {
    // Both lists grow as they are read, so a header that claims too much costs no memory.
    IntStream.Builder rows = IntStream.builder();
    PrimitiveIterator.OfInt lengths =
        readLengths(section(formats.get(0), "pointer", shape.cols() + 1L), shape);
    FortranSection indices = section(formats.get(1), "row", shape.entries());
    for (long k = 0; k < shape.entries(); k++) {
      rows.add((int) indices.nextWhole(1, shape.rows()) - 1);
    }
    Sink.Values values =
        valueFormat == null ? () -> 1 : values(valueFormat, "value", shape.entries(), shape);
    sink.takeCompressed(
        shape,
        true,
        lengths::nextInt,
        rows.build().iterator()::nextInt,
        values,
        shape.complex() ? values : null);
  }

  /** In a complex file, real and imaginary parts alternate. */
  private Sink.Values values(FortranFormat format, String what, long count, Shape shape) {
    return section(format, what, shape.complex() ? 2 * count : count)::nextReal;
  }

  private FortranSection section(FortranFormat format, String what, long count) {
    return new FortranSection(text, fields, format, what, count);
  }

  private static Shape readShape(Fields fields, String type) throws MatrixFormatException {
    if (type.charAt(2) == 'E') {
      throw fields.error(
          "the matrix is a list of finite elements, and only assembled ones are supported");
    }
    if (fields.count() < 4) {
      throw fields.error("expected the type, then rows, columns and entries");
    }
    boolean complex = type.charAt(0) == 'C';
    return new Shape(
        (int) fields.whole(1, "row count", 0, Shape.MOST_ROWS),
        (int) fields.whole(2, "column count", 0, Shape.MOST_ROWS),
        fields.whole(3, "entry count", 0, Shape.MOST_ENTRIES),
        switch (type.charAt(1)) {
          case 'S' -> Shape.Mirror.SAME;
          case 'H' -> complex ? Shape.Mirror.CONJUGATED : Shape.Mirror.SAME;
          case 'Z' -> Shape.Mirror.NEGATED;
          default -> Shape.Mirror.NONE;
        },
        complex);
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
