package org.sparsetune.spark.internal.tuned;

import java.util.BitSet;
import java.util.Iterator;
import java.util.stream.IntStream;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Explanation;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.spark.internal.cluster.BlockStore;
import org.sparsetune.spark.internal.cluster.Packet;
import org.sparsetune.spark.internal.local.Chunk;
import org.sparsetune.spark.internal.local.RowReader;

/** Some rows of the matrix, tuned on an executor. Only the columns that they use are left. */
public final class TunedBlock implements BlockStore.Held {
  public final int firstRow;
  final Plan plan;
  public final RoaringBitmap columns;

  /** The plan's own arrays. */
  public final CsrMatrix matrix;

  /** The chunks' rows count from {@code firstRow}. */
  public TunedBlock(Iterator<Chunk> chunks, int firstRow, int rows, int cols, Options options) {
    this.firstRow = firstRow;
    CsrMatrix.Builder builder = CsrMatrix.builder(rows, cols);
    BitSet used = new BitSet();
    while (chunks.hasNext()) {
      Chunk chunk = chunks.next();
      builder.addAll(chunk.rows, chunk.columns, chunk.values, chunk.size);
      IntStream.of(chunk.columns).forEach(used::set);
    }
    columns = BitSetUtil.bitmapOf(used);
    columns.runOptimize();
    try (CsrMatrix wide = builder.finish(options.threads());
        CsrMatrix narrow = narrowed(wide, used)) {
      plan = Plan.tune(narrow, options);
    }
    matrix = plan.matrix();
  }

  /** Columns keep their order, and so a reproducible plan its bits. */
  private static CsrMatrix narrowed(CsrMatrix wide, BitSet used) {
    if (used.cardinality() == wide.cols()) {
      return wide;
    }
    long[] words = used.toLongArray();
    int[] usedBefore = new int[words.length];
    for (int word = 1; word < words.length; word++) {
      usedBefore[word] = usedBefore[word - 1] + Long.bitCount(words[word - 1]);
    }
    CsrMatrix.RowBuilder narrow = CsrMatrix.rowBuilder(wide.rows(), used.cardinality());
    RowReader row = new RowReader(wide);
    for (int i = 0; i < wide.rows(); i++) {
      int length = row.read(i);
      int[] columns = row.columns;
      for (int k = 0; k < length; k++) {
        int word = columns[k] / Long.SIZE;
        columns[k] = usedBefore[word] + Long.bitCount(words[word] & ((1L << columns[k]) - 1));
      }
      narrow.addRow(columns, row.values, length);
    }
    return narrow.build();
  }

  public byte[] describe() {
    Explanation explanation = plan.explanation();
    return Packet.of(
        new long[] {firstRow, plan.rows(), matrix.nonzeros(), plan.cols()},
        explanation.recipe(),
        explanation.backend().name(),
        columns);
  }

  public double[][] multiply(double[][] x) {
    double[][] y = new double[x.length][plan.rows()];
    plan.multiply(x, y);
    return y;
  }

  public double[][] multiplyTransposed(double[][] x) {
    double[][] y = new double[x.length][plan.cols()];
    plan.multiplyTransposed(x, y);
    return y;
  }

  public double[] diagonal() {
    double[] diagonal = new double[matrix.rows()];
    int column = firstRow == 0 ? 0 : columns.rank(firstRow - 1);
    for (int row = 0; row < diagonal.length; row++) {
      diagonal[row] = columns.contains(firstRow + row) ? matrix.get(row, column++) : 0;
    }
    return diagonal;
  }

  @Override
  public void close() {
    matrix.close();
    plan.close();
  }
}
