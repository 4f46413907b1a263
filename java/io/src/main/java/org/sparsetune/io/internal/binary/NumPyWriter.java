package org.sparsetune.io.internal.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.sparsetune.CsrMatrix;

/** Writes what NumPy's {@code load} and SciPy's {@code load_npz} read. */
public final class NumPyWriter {
  private static final int HEADER_ALIGNMENT = 64;

  private NumPyWriter() {}

  public static void writeNpy(OutputStream bytes, double[][] columns, int parts)
      throws IOException {
    int rows = columns[0].length / parts;
    NumberStream numbers =
        begin(bytes, type(parts), rows + (columns.length == 1 ? "," : ", " + columns.length));
    for (int row = 0; row < rows; row++) {
      for (double[] column : columns) {
        for (int part = 0; part < parts; part++) {
          numbers.putDouble(column[row * parts + part]);
        }
      }
    }
    numbers.flush();
  }

  public static void writeNpz(OutputStream bytes, double[][] columns, int parts)
      throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      writeNpy(member(zip, "arr_0"), columns, parts);
    }
  }

  public static void writeNpz(OutputStream bytes, List<CsrMatrix> parts) throws IOException {
    CsrMatrix matrix = parts.getFirst();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.setLevel(Deflater.BEST_SPEED);
      begin(member(zip, "format"), "|S3", "");
      zip.write("csr".getBytes(ISO_8859_1));
      begin(member(zip, "shape"), "<i8", "2,")
          .putLong(matrix.rows())
          .putLong(matrix.cols())
          .flush();
      begin(member(zip, "indptr"), "<i8", (matrix.rows() + 1) + ",")
          .putRowPointers(matrix, Long.BYTES)
          .flush();
      begin(member(zip, "indices"), "<i4", matrix.nonzeros() + ",").putColumns(matrix).flush();
      begin(member(zip, "data"), type(parts.size()), matrix.nonzeros() + ",")
          .putValues(parts)
          .flush();
    }
  }

  private static String type(int parts) {
    return parts == 2 ? "<c16" : "<f8";
  }

  private static OutputStream member(ZipOutputStream zip, String array) throws IOException {
    zip.putNextEntry(new ZipEntry(array + ".npy"));
    return zip;
  }

  private static NumberStream begin(OutputStream bytes, String type, String shape)
      throws IOException {
    String header = "{'descr': '" + type + "', 'fortran_order': False, 'shape': (" + shape + "), }";
    // The magic word is followed by two bytes for the version, and two for the header's length.
    int padding = Math.floorMod(-(Npy.MAGIC.length() + 4 + header.length() + 1), HEADER_ALIGNMENT);
    header += " ".repeat(padding) + "\n";
    bytes.write((Npy.MAGIC + "\1\0" + (char) header.length() + "\0" + header).getBytes(ISO_8859_1));
    return new NumberStream(bytes, ByteOrder.LITTLE_ENDIAN);
  }
}
