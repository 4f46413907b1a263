package org.sparsetune.cli;

import java.util.Optional;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;

/** What the choice of a method needs to know of a matrix. */
public interface Equations {
  /** The share by which rounding in an assembly can make a symmetric matrix unsymmetric. */
  double ROUNDING = 1e-12;

  LinearOperator operator();

  double[] diagonal();

  /** Returns whether the matrix is symmetric up to {@link #ROUNDING}. */
  boolean isSymmetric();

  /** Returns the matrix if this machine holds it, as incomplete factors need. */
  Optional<CsrMatrix> matrix();
}
