package org.sparsetune.io;

import java.io.IOException;
import java.io.Writer;
import org.sparsetune.CsrMatrix;

/** Writes each value with the fewest digits that read back as the same double. */
final class MatrixMarketWriter {
  private static final int BATCH_CHARS = 1 << 15;

  private MatrixMarketWriter() {}

  static void write(Writer text, double[] vector) throws IOException {
    text.write("%%MatrixMarket matrix array real general\n" + vector.length + " 1\n");
    StringBuilder lines = new StringBuilder();
    for (double value : vector) {
      endLine(text, lines.append(value));
    }
    text.append(lines);
  }

  static void write(Writer text, CsrMatrix matrix) throws IOException {
    text.write("%%MatrixMarket matrix coordinate real general\n");
    text.write(matrix.rows() + " " + matrix.cols() + " " + matrix.nonzeros() + "\n");
    StringBuilder lines = new StringBuilder();
    int[] columns = {};
    double[] values = {};
    for (int row = 0; row < matrix.rows(); row++) {
      if (matrix.rowLength(row) > columns.length) {
        columns = new int[matrix.rowLength(row)];
        values = new double[columns.length];
      }
      for (int k = 0, length = matrix.copyRow(row, columns, values, 0); k < length; k++) {
        endLine(
            text,
            lines.append(row + 1).append(' ').append(columns[k] + 1).append(' ').append(values[k]));
      }
    }
    text.append(lines);
  }

  private static void endLine(Writer text, StringBuilder lines) throws IOException {
    if (lines.append('\n').length() >= BATCH_CHARS) {
      text.append(lines);
      lines.setLength(0);
    }
  }
}
