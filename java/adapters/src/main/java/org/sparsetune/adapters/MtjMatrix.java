package org.sparsetune.adapters;

import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import no.uib.cipr.matrix.AbstractMatrix;
import no.uib.cipr.matrix.DenseVector;
import no.uib.cipr.matrix.Matrix;
import no.uib.cipr.matrix.MatrixEntry;
import no.uib.cipr.matrix.Vector;
import no.uib.cipr.matrix.sparse.CompRowMatrix;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;
import org.sparsetune.adapters.internal.MtjProduct;
import org.sparsetune.adapters.internal.RowArrays;

/**
 * A plan as a read-only MTJ matrix, whose products and norms visit only the stored entries. The
 * plan stays the caller's to close.
 */
public final class MtjMatrix extends AbstractMatrix {
  private final Plan plan;
  private @Nullable CsrMatrix stored;

  public MtjMatrix(Plan plan) {
    super(plan.rows(), plan.cols());
    this.plan = plan;
  }

  @Override
  public double get(int row, int column) {
    return stored().get(row, column);
  }

  /** Opening and closing the matrix would cost far more than reading one entry, so it is kept. */
  private synchronized CsrMatrix stored() {
    if (stored == null) {
      stored = plan.matrix();
    }
    return stored;
  }

  @Override
  public Vector mult(double alpha, Vector x, Vector y) {
    return product(false, alpha, x, 0, y);
  }

  @Override
  public Vector multAdd(double alpha, Vector x, Vector y) {
    return product(false, alpha, x, 1, y);
  }

  @Override
  public Vector transMult(double alpha, Vector x, Vector y) {
    return product(true, alpha, x, 0, y);
  }

  @Override
  public Vector transMultAdd(double alpha, Vector x, Vector y) {
    return product(true, alpha, x, 1, y);
  }

  private Vector product(boolean transposed, double alpha, Vector x, double beta, Vector y) {
    DenseVector result = dense(y);
    if (transposed) {
      plan.multiplyTransposed(alpha, dense(x).getData(), beta, result.getData());
    } else {
      plan.multiply(alpha, dense(x).getData(), beta, result.getData());
    }
    return y instanceof DenseVector ? y : y.set(result);
  }

  private static DenseVector dense(Vector vector) {
    return vector instanceof DenseVector dense ? dense : new DenseVector(vector);
  }

  @Override
  public Matrix multAdd(double alpha, Matrix b, Matrix c) {
    checkMultAdd(b, c);
    return new MtjProduct(alpha, plan, false, b, false).addTo(c);
  }

  @Override
  public Matrix transAmultAdd(double alpha, Matrix b, Matrix c) {
    checkTransAmultAdd(b, c);
    return new MtjProduct(alpha, plan, true, b, false).addTo(c);
  }

  @Override
  public Matrix transBmultAdd(double alpha, Matrix b, Matrix c) {
    checkTransBmultAdd(b, c);
    return new MtjProduct(alpha, plan, false, b, true).addTo(c);
  }

  @Override
  public Matrix transABmultAdd(double alpha, Matrix b, Matrix c) {
    checkTransABmultAdd(b, c);
    return new MtjProduct(alpha, plan, true, b, true).addTo(c);
  }

  /** Returns a copy that can be changed, as MTJ's incomplete factorisations need. */
  @Override
  public CompRowMatrix copy() {
    try (CsrMatrix matrix = plan.matrix()) {
      return toCompRow(matrix);
    }
  }

  /** Copies a matrix into MTJ's own format. */
  public static CompRowMatrix toCompRow(CsrMatrix matrix) {
    RowArrays rows = RowArrays.of(matrix);
    int[][] pattern = new int[matrix.rows()][];
    Arrays.setAll(
        pattern,
        row -> Arrays.copyOfRange(rows.columns(), rows.start()[row], rows.start()[row + 1]));
    CompRowMatrix copy = new CompRowMatrix(matrix.rows(), matrix.cols(), pattern);
    System.arraycopy(rows.values(), 0, copy.getData(), 0, rows.values().length);
    return copy;
  }

  /** Visits the stored entries only. The inherited iterator would visit every cell. */
  @Override
  public Iterator<MatrixEntry> iterator() {
    CsrMatrix matrix = stored();
    return IntStream.range(0, numRows).boxed().flatMap(row -> entries(matrix, row)).iterator();
  }

  private static Stream<MatrixEntry> entries(CsrMatrix matrix, int row) {
    int[] columns = new int[matrix.rowLength(row)];
    double[] values = new double[columns.length];
    return IntStream.range(0, matrix.copyRow(row, columns, values, 0))
        .mapToObj(k -> new Entry(row, columns[k], values[k]));
  }

  private record Entry(int row, int column, double get) implements MatrixEntry {
    @Override
    public void set(double value) {
      throw new UnsupportedOperationException(
          "a plan cannot be changed; use copy() or Plan.withValues");
    }
  }
}
