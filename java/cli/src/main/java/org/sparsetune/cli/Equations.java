package org.sparsetune.cli;

import java.util.Optional;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;

/** What the choice of a method needs to know of a matrix. */
public interface Equations {
  LinearOperator operator();

  double[] diagonal();

  boolean isSymmetric();

  /** Returns the matrix if this machine holds it, as incomplete factors need. */
  Optional<CsrMatrix> matrix();
}
