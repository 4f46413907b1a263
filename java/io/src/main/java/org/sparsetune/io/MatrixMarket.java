package org.sparsetune.io;

import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.sparsetune.CsrMatrix;

/** The entries of Matrix Market files. */
final class MatrixMarket {
  private interface Sink {
    void add(int row, int column, double value);
  }

  private MatrixMarket() {}

  static CsrMatrix readMatrix(Fields fields) throws IOException {
    Header header = Header.read(fields);
    CsrMatrix.Builder builder = CsrMatrix.builder(header.rows(), header.cols());
    readEntries(
        fields,
        header,
        (row, column, value) -> {
          if (header.coordinate() || value != 0) {
            builder.add(row, column, value);
          }
        });
    return builder.build().inRowOrder();
  }

  static double[] readVector(Fields fields) throws IOException {
    Header header = Header.read(fields);
    if (header.rows() != 1 && header.cols() != 1) {
      throw fields.error(
          "a vector has one column or one row, but this is %d x %d"
              .formatted(header.rows(), header.cols()));
    }
    if (!header.coordinate()) {
      // Grows with what the file really holds, whatever its header claims.
      DoubleStream.Builder values = DoubleStream.builder();
      readEntries(fields, header, (_, _, value) -> values.add(value));
      return Arrays.copyOf(values.build().toArray(), header.rows() * header.cols());
    }
    double[] vector = new double[header.rows() * header.cols()];
    readEntries(fields, header, (row, column, value) -> vector[row + column] += value);
    return vector;
  }

  static void writeVector(Writer text, double[] vector) throws IOException {
    text.write("%%MatrixMarket matrix array real general\n" + vector.length + " 1\n");
    for (double value : vector) {
      text.write(Double.toString(value));
      text.write('\n');
    }
  }

  private static void readEntries(Fields fields, Header header, Sink sink) throws IOException {
    int expectedFields = !header.coordinate() ? 1 : header.pattern() ? 2 : 3;
    int row = header.firstRow(0) - 1;
    int column = 0;
    long found = 0;
    for (; fields.nextDataLine(); found++) {
      if (found >= header.entries()) {
        continue; // only counted, for the message below
      }
      if (fields.count() != expectedFields) {
        throw wrongFieldCount(fields, expectedFields);
      }
      if (header.coordinate()) {
        row = (int) fields.whole(0, "row", 1, header.rows()) - 1;
        column = (int) fields.whole(1, "column", 1, header.cols()) - 1;
      } else if (++row == header.rows()) {
        row = header.firstRow(++column);
      }
      double value = header.pattern() ? 1 : fields.number(expectedFields - 1, "value");
      sink.add(row, column, value);
      if (header.mirror() != Header.Mirror.NONE && row != column) {
        sink.add(column, row, header.mirror() == Header.Mirror.SAME ? value : -value);
      }
    }
    if (found != header.entries()) {
      throw fields.error(
          "the size line announces %d entries, but the file has %d"
              .formatted(header.entries(), found));
    }
  }

  private static MatrixFormatException wrongFieldCount(Fields fields, int expected) {
    String wanted =
        List.of("one value", "row and column", "row, column and value").get(expected - 1);
    String hint = fields.count() == expected + 1 ? "; decimals need a point, not a comma" : "";
    return fields.error(
        "expected %s, but found %d fields%s".formatted(wanted, fields.count(), hint));
  }
}
