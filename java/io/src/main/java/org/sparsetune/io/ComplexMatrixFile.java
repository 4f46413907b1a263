package org.sparsetune.io;

import java.util.List;
import org.sparsetune.ComplexMatrix;

/**
 * A complex matrix, and what its file says of it, as in a {@link MatrixFile}.
 *
 * @param rightHandSides each with every real part before its imaginary part
 */
public record ComplexMatrixFile(
    ComplexMatrix matrix, List<String> comments, List<double[]> rightHandSides)
    implements AnyMatrixFile {
  @Override
  public ComplexMatrixFile asComplex() {
    return this;
  }
}
