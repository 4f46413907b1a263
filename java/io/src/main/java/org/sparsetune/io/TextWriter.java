package org.sparsetune.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import org.sparsetune.CsrMatrix;

/** Writes text, in which each value has the fewest digits that read back as the same double. */
final class TextWriter {
  private static final int BATCH_CHARS = 1 << 15;

  private final OutputStream bytes;
  private final StringBuilder lines;

  /** Takes the lines above the data. */
  TextWriter(OutputStream bytes, String header) {
    this.bytes = bytes;
    lines = new StringBuilder(header);
  }

  static void writeMatrixMarket(OutputStream bytes, double[][] columns) throws IOException {
    String size = columns[0].length + " " + columns.length + "\n";
    TextWriter writer = new TextWriter(bytes, "%%MatrixMarket matrix array real general\n" + size);
    for (double[] column : columns) {
      writer.writeRows(new double[][] {column}, ' ');
    }
  }

  static void writeMatrixMarket(OutputStream bytes, CsrMatrix matrix) throws IOException {
    String size = matrix.rows() + " " + matrix.cols() + " " + matrix.nonzeros() + "\n";
    new TextWriter(bytes, "%%MatrixMarket matrix coordinate real general\n" + size)
        .writeEntries(matrix, ' ');
  }

  void writeRows(double[][] columns, char separator) throws IOException {
    for (int row = 0; row < columns[0].length; row++) {
      for (int j = 0; j < columns.length - 1; j++) {
        lines.append(columns[j][row]).append(separator);
      }
      endLine(columns[columns.length - 1][row]);
    }
    flush();
  }

  /** A last zero gives the shape where the entries do not, as MATLAB's spconvert expects. */
  void writeTable(CsrMatrix matrix, char separator) throws IOException {
    int lastColumn = writeEntries(matrix, separator);
    if (matrix.rows() > 0
        && (lastColumn < matrix.cols() - 1 || matrix.rowLength(matrix.rows() - 1) == 0)) {
      writeEntry(matrix.rows() - 1, matrix.cols() - 1, 0, separator);
      flush();
    }
  }

  /** Returns the last column that has an entry. */
  private int writeEntries(CsrMatrix matrix, char separator) throws IOException {
    int lastColumn = -1;
    for (StoredEntries entry = new StoredEntries(matrix); entry.next(); ) {
      writeEntry(entry.row, entry.column(), entry.value(), separator);
      lastColumn = Math.max(lastColumn, entry.column());
    }
    flush();
    return lastColumn;
  }

  private void writeEntry(int row, int column, double value, char separator) throws IOException {
    lines.append(row + 1).append(separator).append(column + 1).append(separator);
    endLine(value);
  }

  private void endLine(double value) throws IOException {
    if (lines.append(value).append('\n').length() >= BATCH_CHARS) {
      flush();
    }
  }

  private void flush() throws IOException {
    bytes.write(lines.toString().getBytes(ISO_8859_1));
    lines.setLength(0);
  }
}
