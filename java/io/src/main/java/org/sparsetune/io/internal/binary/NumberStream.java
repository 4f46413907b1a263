package org.sparsetune.io.internal.binary;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.internal.entries.StoredEntries;

/** Writes the arrays of the binary formats. */
final class NumberStream {
  private final OutputStream bytes;
  private final ByteBuffer buffer;

  NumberStream(OutputStream bytes, ByteOrder order) {
    this.bytes = bytes;
    buffer = ByteBuffer.allocate(1 << 15).order(order);
  }

  NumberStream putInt(int value) throws IOException {
    withRoom().putInt(value);
    return this;
  }

  NumberStream putLong(long value) throws IOException {
    withRoom().putLong(value);
    return this;
  }

  NumberStream putDouble(double value) throws IOException {
    return putLong(Double.doubleToRawLongBits(value));
  }

  NumberStream putDoubles(double[] values) throws IOException {
    for (double value : values) {
      putDouble(value);
    }
    return this;
  }

  NumberStream putRowPointers(CsrMatrix matrix, int pointerBytes) throws IOException {
    long pointer = 0;
    for (int row = 0; row <= matrix.rows(); row++) {
      if (pointerBytes == Long.BYTES) {
        putLong(pointer);
      } else {
        putInt(Math.toIntExact(pointer));
      }
      pointer += row < matrix.rows() ? matrix.rowLength(row) : 0;
    }
    return this;
  }

  NumberStream putColumns(CsrMatrix matrix) throws IOException {
    for (StoredEntries entry = new StoredEntries(matrix); entry.next(); ) {
      putInt(entry.column());
    }
    return this;
  }

  /** Takes a real matrix, or the two parts of a complex one, which then alternate. */
  NumberStream putValues(List<CsrMatrix> parts) throws IOException {
    for (StoredEntries entry = new StoredEntries(parts); entry.next(); ) {
      putDouble(entry.value());
      if (parts.size() == 2) {
        putDouble(entry.imaginary());
      }
    }
    return this;
  }

  private ByteBuffer withRoom() throws IOException {
    if (buffer.remaining() < Long.BYTES) {
      flush();
    }
    return buffer;
  }

  void flush() throws IOException {
    bytes.write(buffer.array(), 0, buffer.position());
    buffer.clear();
  }
}
