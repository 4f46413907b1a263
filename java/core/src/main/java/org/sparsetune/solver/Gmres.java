package org.sparsetune.solver;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One cycle of Saad and Schultz's method, preconditioned on the right. */
final class Gmres extends Method {
  private static final int SCRATCH = 0;

  private final int restart;

  /** The triangular factor, by columns, each followed by its rotation's cosine and sine. */
  private final List<double[]> columns = new ArrayList<>();

  Gmres(int restart) {
    this.restart = restart;
  }

  @Override
  boolean restartsByDesign() {
    return true;
  }

  private double[] basis(Run run, int j) {
    return vector(1 + j, run.r.length);
  }

  @Override
  void iterate(Run run) {
    int most = Math.min(restart, run.r.length);
    double[] scratch = vector(SCRATCH, run.isPreconditioned() ? run.r.length : 0);
    double[] g = new double[most + 1];
    g[0] = run.vectors.norm(run.r);
    run.vectors.scale(1 / g[0], run.r, basis(run, 0));
    int size = 0;
    for (boolean goesOn = true; goesOn && size < most; size++) {
      if (columns.size() == size) {
        columns.add(new double[size + 3]);
      }
      double[] h = columns.get(size);
      double[] w = basis(run, size + 1);
      run.operator.multiply(run.precondition(basis(run, size), scratch), w);
      double below = orthogonalise(run, size, w, h);
      if (!rotate(size, h, below, g)) {
        // A singular step ends the cycle. Only as the first does it end the solve.
        if (size == 0 || !Double.isFinite(below)) {
          run.fail(below, Outcome.BREAKDOWN);
        }
        break;
      }
      goesOn = run.proceed(Math.abs(g[size + 1])) && below > 0;
      run.vectors.scale(1 / below, w, w);
    }
    if (size > 0) {
      correct(run, size, g, scratch);
    }
  }

  /** Modified Gram-Schmidt; each subtraction shares its pass with the next dot product. */
  private double orthogonalise(Run run, int last, double[] w, double[] h) {
    double dot = run.vectors.passes.dot(w, basis(run, 0));
    for (int i = 0; i <= last; i++) {
      h[i] = dot;
      dot = run.vectors.combineDot(-dot, basis(run, i), 1, w, basis(run, i + 1));
    }
    return Math.sqrt(dot);
  }

  /** Brings column j into the triangle, and returns false if its pivot is of no use. */
  private boolean rotate(int j, double[] h, double below, double[] g) {
    double size = below;
    for (int i = 0; i < j; i++) {
      double cos = columns.get(i)[i + 1];
      double sin = columns.get(i)[i + 2];
      double upper = cos * h[i] + sin * h[i + 1];
      h[i + 1] = cos * h[i + 1] - sin * h[i];
      h[i] = upper;
      size = Math.max(size, Math.abs(upper));
    }
    double pivot = Math.hypot(h[j], below);
    h[j + 1] = h[j] / pivot;
    h[j + 2] = below / pivot;
    h[j] = pivot;
    if (!(pivot > Math.ulp(size) && Double.isFinite(pivot))) {
      return false;
    }
    g[j + 1] = -h[j + 2] * g[j];
    g[j] *= h[j + 1];
    return true;
  }

  private void correct(Run run, int size, double[] g, double[] scratch) {
    Arrays.fill(run.r, 0);
    for (int j = size - 1; j >= 0; j--) {
      double weight = g[j] / columns.get(j)[j];
      Vectors.combine(-weight, columns.get(j), 1, g, 0, j);
      run.vectors.combine(weight, basis(run, j), 1, run.r);
    }
    run.vectors.combine(run.unit, run.precondition(run.r, scratch), 1, run.x);
  }
}
