package org.sparsetune.internal.direct.factors;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.SparseRows;
import org.sparsetune.internal.order.EntryLines;

/** A real or a complex matrix in plain arrays, whose values its owner may replace. */
public final class SquareMatrix {
  private final SparseRows[] parts;
  private final int threads;
  private @Nullable SparseRows sizes;
  private boolean hasSizes;

  /** Takes the real part, and any imaginary one on the same pattern. */
  public SquareMatrix(int threads, SparseRows... parts) {
    this.parts = parts;
    this.threads = threads;
  }

  public int rows() {
    return parts[0].rows();
  }

  public int planes() {
    return parts.length;
  }

  /** Returns the real part for plane 0, and the imaginary one for plane 1. */
  public SparseRows part(int plane) {
    return parts[plane];
  }

  /** Returns the transpose, conjugated if the matrix is complex. */
  public SquareMatrix adjoint() {
    EntryLines columns =
        new EntryLines(parts[0].start(), parts[0].column(), null).transposed(true, threads);
    int[] source = requireNonNull(columns.source());
    SparseRows[] moved = new SparseRows[planes()];
    for (int plane = 0; plane < moved.length; plane++) {
      double[] given = parts[plane].value();
      double[] values = new double[given.length];
      for (int k = 0; k < values.length; k++) {
        values[k] = plane == 0 ? given[source[k]] : -given[source[k]];
      }
      moved[plane] = new SparseRows(columns.start(), columns.crossing(), values);
    }
    return new SquareMatrix(threads, moved);
  }

  public void noteNewValues() {
    hasSizes = false;
  }

  /** Returns a real matrix whose entries are as large as this one's. They may be negative. */
  public SparseRows sizes() {
    SparseRows real = parts[0];
    if (parts.length == 1) {
      return real;
    }
    if (sizes == null) {
      sizes = new SparseRows(real.start(), real.column(), new double[real.value().length]);
    }
    if (!hasSizes) {
      int[] start = real.start();
      double[] size = sizes.value();
      real.ranges(threads).run((from, to, _) -> measure(start[from], start[to], size));
      hasSizes = true;
    }
    return sizes;
  }

  private void measure(int from, int to, double[] size) {
    double[] re = parts[0].value();
    double[] im = parts[1].value();
    for (int k = from; k < to; k++) {
      size[k] = Math.min(Planes.size(re[k], im[k]), Double.MAX_VALUE);
    }
  }
}
