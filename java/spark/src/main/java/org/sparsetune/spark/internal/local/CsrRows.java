package org.sparsetune.spark.internal.local;

import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import org.sparsetune.CsrMatrix;
import org.sparsetune.spark.internal.cluster.Packet;

/** Rows that are added one after another, as CSR, each with a number of the caller's. */
public final class CsrRows {
  public int[] rowPtr = new int[2];
  public int[] columns = new int[16];
  public double[] values = new double[16];
  public double[] tags = new double[2];
  public int rows;

  /** With those of the row that is not yet ended. */
  public int entries;

  public void add(int column, double value) {
    if (entries == columns.length) {
      reserve(1);
    }
    columns[entries] = column;
    values[entries++] = value;
  }

  public void addAll(int[] moreColumns, double[] moreValues, int from, int length) {
    if (entries + length > columns.length) {
      reserve(length);
    }
    System.arraycopy(moreColumns, from, columns, entries, length);
    System.arraycopy(moreValues, from, values, entries, length);
    entries += length;
  }

  private void reserve(int more) {
    columns = Arrays.copyOf(columns, Math.addExact(entries, Math.max(entries, more)));
    values = Arrays.copyOf(values, columns.length);
  }

  public boolean isRowEmpty() {
    return entries == rowPtr[rows];
  }

  public void endRow(double tag) {
    if (rows + 1 == rowPtr.length) {
      rowPtr = Arrays.copyOf(rowPtr, 2 * rowPtr.length);
      tags = Arrays.copyOf(tags, rowPtr.length);
    }
    tags[rows] = tag;
    rowPtr[++rows] = entries;
  }

  public void clear() {
    rows = 0;
    entries = 0;
  }

  public CsrMatrix toMatrix(int cols) {
    return CsrMatrix.of(rows, cols, Arrays.copyOf(rowPtr, rows + 1), columns, values);
  }

  /** Adds a row to a builder, by way of the arrays of {@code scratch}. */
  public void copyTo(CsrMatrix.RowBuilder builder, int row, CsrRows scratch) {
    scratch.clear();
    scratch.addAll(columns, values, rowPtr[row], rowPtr[row + 1] - rowPtr[row]);
    builder.addRow(scratch.columns, scratch.values, scratch.entries);
  }

  public byte[] pack() {
    return Packet.of(
        IntBuffer.wrap(rowPtr, 0, rows + 1),
        IntBuffer.wrap(columns, 0, entries),
        DoubleBuffer.wrap(values, 0, entries),
        DoubleBuffer.wrap(tags, 0, rows));
  }

  /** The result is only to be read. */
  public static CsrRows unpack(Packet packet) {
    CsrRows read = new CsrRows();
    read.rowPtr = packet.ints();
    read.columns = packet.ints();
    read.values = packet.doubles();
    read.tags = packet.doubles();
    read.rows = read.tags.length;
    read.entries = read.values.length;
    return read;
  }
}
