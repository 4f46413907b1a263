package org.sparsetune.internal.precond.sweep;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.runtime.Isa;

/**
 * Where sweeps run, and in which precision. In doubles they give the same bits everywhere.
 *
 * @param isa of the C kernel, or null for the Java one, which has only doubles
 */
public record Arithmetic(int threads, @Nullable Isa isa, Precision precision) {
  public Arithmetic {
    precision = isa == null ? Precision.DOUBLE : precision;
  }

  /** Returns zeros for so many rows, padded to whole slices. */
  public DenseVector newVector(int rows, int width) {
    return DenseVector.allocate(SweepOrder.wholeSlices(rows), width, precision);
  }

  public Arithmetic inDoubles() {
    return new Arithmetic(threads, isa, Precision.DOUBLE);
  }

  /** Returns where sweeps run with some resources. */
  public static Arithmetic of(Resources resources, Precision wanted) {
    return new Arithmetic(
        resources.threads(), resources.isa(), resources.reproducible() ? Precision.DOUBLE : wanted);
  }
}
