package org.sparsetune.internal.exec;

import org.sparsetune.internal.dense.DenseVector;

/** The vectors of one multiply. Only some {@link Epilogue}s use b and d. */
public record Operands(DenseVector x, DenseVector y, DenseVector b, DenseVector d) {
  Operands() {
    this(new DenseVector("x"), new DenseVector("y"), new DenseVector("b"), new DenseVector("d"));
  }

  void clear() {
    x.clear();
    y.clear();
    b.clear();
    d.clear();
  }
}
