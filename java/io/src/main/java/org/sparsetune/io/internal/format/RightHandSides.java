package org.sparsetune.io.internal.format;

import java.util.List;
import org.sparsetune.ComplexMatrix;
import org.sparsetune.io.AnyMatrixFile;
import org.sparsetune.io.ComplexMatrixFile;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.internal.entries.Columns;
import org.sparsetune.io.internal.entries.ComplexColumns;

/** Gives a matrix the right-hand sides that another member of its archive holds. */
final class RightHandSides {
  private RightHandSides() {}

  /** Leaves out those of another length, and complex ones of a real matrix. */
  static AnyMatrixFile attach(AnyMatrixFile file, AnyMatrixFile sides) {
    if (file instanceof ComplexMatrixFile a) {
      ComplexMatrix b = sides.asComplex().matrix();
      List<double[]> columns =
          new ComplexColumns(new Columns(b.real()), new Columns(b.imaginary()));
      return b.rows() == a.matrix().rows()
          ? new ComplexMatrixFile(a.matrix(), a.comments(), columns)
          : a;
    }
    MatrixFile a = (MatrixFile) file;
    return sides instanceof MatrixFile b && b.matrix().rows() == a.matrix().rows()
        ? new MatrixFile(
            a.matrix(), a.symmetric(), a.comments(), a.readAs(), new Columns(b.matrix()))
        : a;
  }
}
