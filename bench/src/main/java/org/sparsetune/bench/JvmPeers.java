package org.sparsetune.bench;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import no.uib.cipr.matrix.DenseVector;
import no.uib.cipr.matrix.sparse.CompRowMatrix;
import org.ejml.data.DMatrixSparseCSC;
import org.ejml.sparse.csc.CommonOps_DSCC;
import org.ejml.sparse.csc.mult.MatrixVectorMult_DSCC;
import org.ojalgo.matrix.store.R064CSR;
import org.ojalgo.matrix.store.R064Store;
import org.ojalgo.matrix.store.RowsSupplier;
import org.sparsetune.adapters.EjmlMatrices;
import org.sparsetune.adapters.MtjMatrix;

/** Other ways to multiply on the JVM. The libraries' sparse products use one thread. */
final class JvmPeers {
  private JvmPeers() {}

  /** What a programmer would write: a CSR loop, in a parallel stream over equal shares. */
  static Contender loop(Problem p, int threads) {
    if (threads == 1) {
      return Contender.onHeap("java", p, () -> multiplyRows(p, 0, p.rows));
    }
    int[] first = new int[threads + 1];
    for (int t = 1; t < threads; t++) {
      int found = Arrays.binarySearch(p.rowPtr, (int) ((long) p.values.length * t / threads));
      first[t] = found < 0 ? -found - 1 : found;
    }
    first[threads] = p.rows;
    return Contender.onHeap(
        "java",
        p,
        () ->
            IntStream.range(0, threads)
                .parallel()
                .forEach(t -> multiplyRows(p, first[t], first[t + 1])));
  }

  private static void multiplyRows(Problem p, int from, int to) {
    int[] rowPtr = p.rowPtr;
    int[] colIdx = p.colIdx;
    double[] values = p.values;
    double[] x = p.x;
    for (int row = from; row < to; row++) {
      double sum = 0;
      for (int k = rowPtr[row], end = rowPtr[row + 1]; k < end; k++) {
        sum += values[k] * x[colIdx[k]];
      }
      p.y[row] = sum;
    }
  }

  /** EJML stores columns. Its product with a stored transpose is a CSR loop, so both enter. */
  static List<Contender> ejml(Problem p) {
    DMatrixSparseCSC matrix = EjmlMatrices.toEjml(p.matrix);
    DMatrixSparseCSC transpose = CommonOps_DSCC.transpose(matrix, null, null);
    return List.of(
        Contender.onHeap("ejml", p, () -> MatrixVectorMult_DSCC.mult(matrix, p.x, 0, p.y, 0)),
        Contender.onHeap("ejml", p, () -> MatrixVectorMult_DSCC.mult(p.x, 0, transpose, p.y, 0)));
  }

  static Contender mtj(Problem p) {
    CompRowMatrix matrix = MtjMatrix.toCompRow(p.matrix);
    DenseVector x = new DenseVector(p.x, false);
    DenseVector y = new DenseVector(p.y, false);
    return Contender.onHeap("mtj", p, () -> matrix.mult(x, y));
  }

  static Contender ojAlgo(Problem p) {
    RowsSupplier<Double> rows = R064Store.FACTORY.makeRowsSupplier(p.cols);
    rows.addRows(p.rows);
    for (int row = 0; row < p.rows; row++) {
      for (int k = p.rowPtr[row]; k < p.rowPtr[row + 1]; k++) {
        rows.getRow(row).set(p.colIdx[k], p.values[k]);
      }
    }
    R064CSR matrix = rows.toCSR();
    R064Store x = R064Store.wrap(p.x);
    R064Store y = R064Store.wrap(p.y);
    return Contender.onHeap("ojalgo", p, () -> matrix.multiply(x, y));
  }
}
