package org.sparsetune.io.internal.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.internal.entries.StoredEntries;

/** Writes text, in which each value has the fewest digits that read back as the same double. */
public final class TextWriter {
  private static final int BATCH_CHARS = 1 << 15;

  private final OutputStream bytes;
  private final StringBuilder lines;

  /** Takes the lines above the data. */
  TextWriter(OutputStream bytes, String header) {
    this.bytes = bytes;
    lines = new StringBuilder(header);
  }

  static void writeMatrixMarket(OutputStream bytes, double[][] columns, int parts)
      throws IOException {
    String size = columns[0].length / parts + " " + columns.length + "\n";
    TextWriter writer = new TextWriter(bytes, banner("array", parts) + size);
    for (double[] column : columns) {
      for (int i = 0; i < column.length; i += parts) {
        if (parts == 2) {
          writer.lines.append(column[i]).append(' ');
        }
        writer.endLine(column[i + parts - 1]);
      }
    }
    writer.flush();
  }

  static void writeMatrixMarket(OutputStream bytes, List<CsrMatrix> parts) throws IOException {
    CsrMatrix matrix = parts.getFirst();
    String size = matrix.rows() + " " + matrix.cols() + " " + matrix.nonzeros() + "\n";
    new TextWriter(bytes, banner("coordinate", parts.size()) + size).writeEntries(parts, ' ');
  }

  private static String banner(String format, int parts) {
    return "%%MatrixMarket matrix " + format + (parts == 2 ? " complex" : " real") + " general\n";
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

  /**
   * A last zero in the corner gives only the shape, as MATLAB's spconvert expects. It is added
   * where the entries do not give the shape, and where the last of them could be taken for it.
   */
  void writeTable(CsrMatrix matrix, char separator) throws IOException {
    if (!writeEntries(List.of(matrix), separator)) {
      writePlace(matrix.rows() - 1, matrix.cols() - 1, separator);
      endLine(0);
      flush();
    }
  }

  /** Returns whether the entries give the shape, and do not end with a zero in the corner. */
  private boolean writeEntries(List<CsrMatrix> parts, char separator) throws IOException {
    CsrMatrix matrix = parts.getFirst();
    boolean reachesRight = false;
    boolean endsWell = false;
    for (StoredEntries entry = new StoredEntries(parts); entry.next(); ) {
      writePlace(entry.row, entry.column(), separator);
      if (parts.size() == 2) {
        lines.append(entry.value()).append(separator);
      }
      endLine(parts.size() == 2 ? entry.imaginary() : entry.value());
      boolean right = entry.column() == matrix.cols() - 1;
      reachesRight |= right;
      endsWell = entry.row == matrix.rows() - 1 && !(right && entry.value() == 0);
    }
    flush();
    return reachesRight && endsWell;
  }

  private void writePlace(int row, int column, char separator) {
    lines.append(row + 1).append(separator).append(column + 1).append(separator);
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
