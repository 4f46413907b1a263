package org.sparsetune.internal.exec;

import org.sparsetune.internal.dense.VectorView;

/** The vectors of one multiply. Only some {@link Epilogue}s use b and d. */
public record Operands(VectorView x, VectorView y, VectorView b, VectorView d) {
  Operands() {
    this(new VectorView("x"), new VectorView("y"), new VectorView("b"), new VectorView("d"));
  }

  void clear() {
    x.clear();
    y.clear();
    b.clear();
    d.clear();
  }
}
