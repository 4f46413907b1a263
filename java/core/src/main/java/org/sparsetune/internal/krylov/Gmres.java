package org.sparsetune.internal.krylov;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Scalar;
import org.sparsetune.internal.dense.ScalarPasses;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.dense.Workspace;
import org.sparsetune.internal.exec.Status;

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
 * application of M gives Z y from V y, in half the memory. For a complex system, H and y are
 * complex.
 */
final class Gmres extends Method {
  private final int restart;

  Gmres(int restart) {
    super("gmres", Takes.SQUARE);
    this.restart = restart;
  }

  @Override
  void iterate(Run run, Workspace.Scope work) {
    new Cycle(run, work, Math.min(restart, run.r.length)).iterate();
  }

  private static final class Cycle {
    private final Run run;
    private final Vectors vectors;
    private final ScalarPasses scalars;
    private final Workspace.Scope work;
    private final double @Nullable [] weights;
    private final List<double[]> basis = new ArrayList<>();

    /** Z, or only its last vector. */
    private final List<double[]> directions = new ArrayList<>();

    /** The triangular factor, by columns, each followed by its rotation's cosine and real sine. */
    private final List<Scalar[]> columns = new ArrayList<>();

    private final Scalar[] g;

    /** The part of y that x has taken already. */
    private final Scalar[] taken;

    Cycle(Run run, Workspace.Scope work, int length) {
      this.run = run;
      this.work = work;
      vectors = run.vectors;
      scalars = run.system.scalars;
      weights = run.system.scales.rows.weights;
      g = new Scalar[length + 1];
      taken = new Scalar[length];
      Arrays.fill(taken, Scalar.ZERO);
    }

    private double[] vector(List<double[]> list, int j) {
      if (list.size() == j) {
        list.add(work.take(run.r.length));
      }
      return list.get(j);
    }

    void iterate() {
      weigh(run.r);
      double beta = vectors.norm(run.r);
      g[0] = Scalar.of(beta);
      vectors.scale(1 / beta, run.r, vector(basis, 0));
      int size = 0;
      int corrected = 0;
      for (boolean goesOn = true; goesOn && size < taken.length; size++) {
        Scalar[] h = new Scalar[size + 3];
        columns.add(h);
        double[] w = vector(basis, size + 1);
        double[] z = vector(directions, run.preconditioning.mayVary() ? size : 0);
        run.preconditioning.applyAndMultiply(unweighed(basis.get(size)), z, w);
        weigh(w);
        double below = orthogonalise(size, w, h);
        if (!rotate(size, h, below)) {
          // A singular step ends the cycle. Only as the first does it end the solve.
          if (size == 0 || !Double.isFinite(below)) {
            run.fail(below, Status.BREAKDOWN, "");
          }
          break;
        }
        Residual estimate = run.estimateFromShare(g[size + 1].abs() / beta);
        if (run.wantsIterate(estimate)) {
          correct(size + 1, estimate);
          corrected = size + 1;
        }
        goesOn = run.proceed(estimate) && below > 0;
        vectors.scale(1 / below, w, w);
      }
      if (size > corrected) {
        correct(size, run.estimateFromShare(g[size].abs() / beta));
      }
    }

    /** Sets v = W v. */
    private void weigh(double[] v) {
      if (weights != null) {
        vectors.scale(1, weights, v, v);
      }
    }

    /** Returns W⁻¹ v, which is v itself or in r. */
    private double[] unweighed(double[] v) {
      if (weights != null) {
        vectors.divide(v, weights, run.r);
      }
      return weights == null ? v : run.r;
    }

    /** Modified Gram-Schmidt; each subtraction shares its pass with the next dot product. */
    private double orthogonalise(int last, double[] w, Scalar[] h) {
      Scalar dot = scalars.dot(null, basis.getFirst(), w);
      for (int i = 0; i <= last; i++) {
        h[i] = dot;
        dot = scalars.addDot(dot.negated(), basis.get(i), w, basis.get(i + 1));
      }
      return Math.sqrt(dot.re());
    }

    /** Brings column j into the triangle, and returns false if its pivot is of no use. */
    private boolean rotate(int j, Scalar[] h, double below) {
      double size = below;
      for (int i = 0; i < j; i++) {
        Scalar cos = columns.get(i)[i + 1];
        double sin = columns.get(i)[i + 2].re();
        Scalar upper = cos.conjugate().times(h[i]).plus(h[i + 1].times(sin));
        h[i + 1] = cos.times(h[i + 1]).minus(h[i].times(sin));
        h[i] = upper;
        size = Math.max(size, upper.abs());
      }
      double pivot = Math.hypot(h[j].abs(), below);
      h[j + 1] = h[j].over(pivot);
      h[j + 2] = Scalar.of(below / pivot);
      h[j] = Scalar.of(pivot);
      if (!(pivot > Math.ulp(size) && Double.isFinite(pivot))) {
        return false;
      }
      g[j + 1] = g[j].times(-below / pivot);
      g[j] = g[j].times(h[j + 1].conjugate());
      return true;
    }

    /** Solves for y by back substitution, and adds to x what it still lacks of Z y. */
    private void correct(int size, Residual estimate) {
      run.beforeStep(estimate);
      boolean flexible = run.preconditioning.mayVary();
      Scalar[] rest = Arrays.copyOf(g, size);
      Arrays.fill(run.r, 0);
      for (int j = size - 1; j >= 0; j--) {
        Scalar[] column = columns.get(j);
        Scalar y = rest[j].over(column[j]);
        for (int i = 0; i < j; i++) {
          rest[i] = rest[i].minus(y.times(column[i]));
        }
        scalars.add(y.minus(taken[j]), (flexible ? directions : basis).get(j), run.r);
        taken[j] = y;
      }
      double[] step =
          flexible ? run.r : run.preconditioning.apply(unweighed(run.r), directions.getFirst());
      vectors.combine(run.unit, step, 1, run.x);
    }
  }
}
