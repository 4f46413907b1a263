package org.sparsetune.eigen;

import static java.util.Objects.requireNonNull;

import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.decomposition.eig.SymmetricQRAlgorithmDecomposition_DDRM;
import org.sparsetune.internal.spi.DenseEigensolver;

/** EJML's symmetric QR algorithm. The core finds it as a service, so programs need not name it. */
public final class EjmlEigensolver implements DenseEigensolver {
  public EjmlEigensolver() {}

  @Override
  public double[] decompose(double[][] matrix) {
    var qr = new SymmetricQRAlgorithmDecomposition_DDRM(true);
    qr.setComputeVectorsWithValues(true);
    if (!qr.decompose(new DMatrixRMaj(matrix))) {
      throw new ArithmeticException("the QR algorithm did not converge on a projected matrix");
    }
    double[] values = new double[matrix.length];
    for (int j = 0; j < values.length; j++) {
      values[j] = qr.getEigenvalue(j).real;
      matrix[j] = requireNonNull(qr.getEigenVector(j)).data;
    }
    return values;
  }
}
