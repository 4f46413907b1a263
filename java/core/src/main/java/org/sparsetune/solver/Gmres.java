package org.sparsetune.solver;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One cycle of GMRES (Saad and Schultz, 1986), preconditioned by M on the right. W divides each row
 * by its norm. From v₀ = W r / ‖W r‖, Arnoldi's process builds orthonormal vectors V and a
 * Hessenberg matrix H, and Givens rotations keep H triangular:
 *
 * <pre>
 *   z[j] = M⁻¹ W⁻¹ v[j]     W A Z = V H
 *   y minimises ‖ ‖W r‖ e₀ - H y ‖     x = x + Z y
 * </pre>
 *
 * If M may vary, the vectors Z are kept, which is flexible GMRES (Saad, 1993). Otherwise one more
 * application of M gives Z y from V y, in half the memory.
 */
final class Gmres implements Method {
  private final int restart;

  /** The triangular factor, by columns, each followed by its rotation's cosine and sine. */
  private final List<double[]> columns = new ArrayList<>();

  Gmres(int restart) {
    this.restart = restart;
  }

  private static double[] basis(Run run, int j) {
    return run.work.likeB(j);
  }

  @Override
  public String name() {
    return "gmres";
  }

  @Override
  public void iterate(Run run) {
    int most = Math.min(restart, run.r.length);
    double[] g = new double[most + 1];
    weigh(run, run.r);
    double beta = run.vectors.norm(run.r);
    g[0] = beta;
    run.vectors.scale(1 / beta, run.r, basis(run, 0));
    int size = 0;
    for (boolean goesOn = true; goesOn && size < most; size++) {
      if (columns.size() == size) {
        columns.add(new double[size + 3]);
      }
      double[] h = columns.get(size);
      double[] w = basis(run, size + 1);
      int slot = run.preconditioning.mayVary() ? size : 0;
      run.preconditioning.applyAndMultiply(
          run.operator, unweighed(run, basis(run, size)), run.work.likeX(slot), w);
      weigh(run, w);
      double below = orthogonalise(run, size, w, h);
      if (!rotate(size, h, below, g)) {
        // A singular step ends the cycle. Only as the first does it end the solve.
        if (size == 0 || !Double.isFinite(below)) {
          run.fail(below, Outcome.BREAKDOWN, "");
        }
        break;
      }
      goesOn = run.proceed(run.estimateFromShare(Math.abs(g[size + 1]) / beta)) && below > 0;
      run.vectors.scale(1 / below, w, w);
    }
    if (size > 0) {
      run.beforeStep(run.estimateFromShare(Math.abs(g[size]) / beta));
      correct(run, size, g);
    }
  }

  /** Sets v = W v. */
  private static void weigh(Run run, double[] v) {
    double[] weights = run.rows.weights();
    if (weights != null) {
      run.vectors.scale(1, weights, v, v);
    }
  }

  /** Returns W⁻¹ v, which is v itself or in r. */
  private static double[] unweighed(Run run, double[] v) {
    double[] weights = run.rows.weights();
    if (weights != null) {
      run.vectors.divide(v, weights, run.r);
    }
    return weights == null ? v : run.r;
  }

  /** Modified Gram-Schmidt; each subtraction shares its pass with the next dot product. */
  private static double orthogonalise(Run run, int last, double[] w, double[] h) {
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

  /** Solves for y by back substitution, and adds Z y to x. */
  private void correct(Run run, int size, double[] g) {
    boolean flexible = run.preconditioning.mayVary();
    Arrays.fill(run.r, 0);
    for (int j = size - 1; j >= 0; j--) {
      double y = g[j] / columns.get(j)[j];
      Vectors.combine(-y, columns.get(j), 1, g, 0, j);
      run.vectors.combine(y, flexible ? run.work.likeX(j) : basis(run, j), 1, run.r);
    }
    double[] step =
        flexible ? run.r : run.preconditioning.apply(unweighed(run, run.r), run.work.likeX(0));
    run.vectors.combine(run.unit, step, 1, run.x);
  }
}
