package org.sparsetune.io.internal.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.sparsetune.io.internal.binary.MatElement.ARRAY;
import static org.sparsetune.io.internal.binary.MatElement.DOUBLE;
import static org.sparsetune.io.internal.binary.MatElement.DOUBLE_CLASS;
import static org.sparsetune.io.internal.binary.MatElement.INT32;
import static org.sparsetune.io.internal.binary.MatElement.INT8;
import static org.sparsetune.io.internal.binary.MatElement.SPARSE_CLASS;
import static org.sparsetune.io.internal.binary.MatElement.UINT32;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.util.List;
import org.sparsetune.CsrMatrix;

/** Writes one variable as a MAT-file of level 5: a header, and one {@link MatElement}. */
public final class MatlabWriter {
  private MatlabWriter() {}

  public static void write(OutputStream bytes, double[][] columns, int parts) throws IOException {
    int rows = columns[0].length / parts;
    long count = (long) rows * columns.length;
    NumberStream numbers =
        begin(bytes, parts * elementBytes(count, Double.BYTES), flags(DOUBLE_CLASS, parts), 0);
    putShapeAndName(numbers, rows, columns.length, 'x');
    for (int part = 0; part < parts; part++) {
      numbers.putInt(DOUBLE).putInt((int) count * Double.BYTES);
      for (double[] column : columns) {
        for (int i = part; i < column.length; i += parts) {
          numbers.putDouble(column[i]);
        }
      }
    }
    numbers.flush();
  }

  public static void write(OutputStream bytes, List<CsrMatrix> parts) throws IOException {
    CsrMatrix matrix = parts.getFirst();
    long count = matrix.nonzeros();
    long pointers = matrix.cols() + 1L;
    long size =
        elementBytes(count, Integer.BYTES)
            + elementBytes(pointers, Integer.BYTES)
            + parts.size() * elementBytes(count, Double.BYTES);
    NumberStream numbers =
        begin(bytes, size, flags(SPARSE_CLASS, parts.size()), (int) Math.max(1, count));
    putShapeAndName(numbers, matrix.rows(), matrix.cols(), 'A');
    try (CsrMatrix byColumns = matrix.transpose()) {
      pad(numbers.putInt(INT32).putInt((int) count * Integer.BYTES).putColumns(byColumns), count);
      pad(
          numbers
              .putInt(INT32)
              .putInt((int) pointers * Integer.BYTES)
              .putRowPointers(byColumns, Integer.BYTES),
          pointers);
      numbers.putInt(DOUBLE).putInt((int) count * Double.BYTES).putValues(List.of(byColumns));
    }
    if (parts.size() == 2) {
      try (CsrMatrix byColumns = parts.getLast().transpose()) {
        numbers.putInt(DOUBLE).putInt((int) count * Double.BYTES).putValues(List.of(byColumns));
      }
    }
    numbers.flush();
  }

  private static int flags(int arrayClass, int parts) {
    return arrayClass | (parts == 2 ? MatElement.COMPLEX_FLAG : 0);
  }

  private static long elementBytes(long count, int each) {
    return Long.BYTES + Math.ceilDiv(count * each, Long.BYTES) * Long.BYTES;
  }

  private static NumberStream begin(OutputStream bytes, long dataBytes, int flags, int capacity)
      throws IOException {
    long size = 2 * elementBytes(2, Integer.BYTES) + elementBytes(1, Byte.BYTES) + dataBytes;
    if (size > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "a MAT-file's variable has at most 2 GiB; name the file .mtx or .npz");
    }
    bytes.write(
        "%-124s\0\1IM"
            .formatted("MATLAB 5.0 MAT-file, written by sparsetune")
            .getBytes(ISO_8859_1));
    NumberStream numbers =
        new NumberStream(bytes, ByteOrder.LITTLE_ENDIAN).putInt(ARRAY).putInt((int) size);
    return numbers.putInt(UINT32).putInt(2 * Integer.BYTES).putInt(flags).putInt(capacity);
  }

  private static NumberStream putShapeAndName(NumberStream numbers, int rows, int cols, char name)
      throws IOException {
    numbers.putInt(INT32).putInt(2 * Integer.BYTES).putInt(rows).putInt(cols);
    return numbers.putInt(INT8).putInt(1).putLong(name);
  }

  private static void pad(NumberStream numbers, long ints) throws IOException {
    if (ints % 2 == 1) {
      numbers.putInt(0);
    }
  }
}
