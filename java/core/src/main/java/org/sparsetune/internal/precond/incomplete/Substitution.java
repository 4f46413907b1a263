package org.sparsetune.internal.precond.incomplete;

import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.precond.BadPivot;
import org.sparsetune.internal.precond.sweep.Arithmetic;
import org.sparsetune.internal.precond.sweep.Scales;
import org.sparsetune.internal.precond.sweep.SweptInverse;
import org.sparsetune.internal.precond.sweep.Triangles;
import org.sparsetune.internal.precond.sweep.Wavefronts;

/** The inverse of one triangle of a matrix, with its diagonal. */
public sealed class Substitution extends SweptInverse permits IncompleteFactors {
  private final Scales scales;

  /** It sweeps the lower one, and leaves any upper one to its subclass. */
  final Triangles triangles;

  private final DenseVector vector;

  Substitution(
      String label,
      Permutation numbering,
      Scales scales,
      Triangles triangles,
      Arithmetic arithmetic) {
    super(label, numbering, arithmetic.threads());
    this.scales = scales;
    this.triangles = triangles;
    vector = arithmetic.newVector(numbering.size(), 1);
  }

  public static Substitution of(Csr matrix, boolean lower, Arithmetic arithmetic) throws BadPivot {
    double[] diagonal = RowValues.diagonal(matrix, arithmetic.threads());
    for (int row = 0; row < diagonal.length; row++) {
      if (!Double.isFinite(1 / diagonal[row] * diagonal[row])) {
        throw new BadPivot("the diagonal entry", row, diagonal[row]);
      }
    }
    try (Wavefronts fronts = new Wavefronts(matrix, lower, arithmetic.threads())) {
      double[] renumbered = new double[diagonal.length];
      fronts.numbering.toNew(diagonal, renumbered, new Vectors(arithmetic.threads()));
      Scales scales = Scales.of(fronts.order, renumbered, arithmetic.threads());
      Triangles triangles = Triangles.of(fronts.triangle, scales, arithmetic);
      return new Substitution(
          "the triangular solver", fronts.numbering, scales, triangles, arithmetic);
    }
  }

  @Override
  public String name() {
    return "substitution";
  }

  @Override
  protected Scales scales() {
    return scales;
  }

  @Override
  protected DenseVector input(int width) {
    return vector;
  }

  @Override
  protected DenseVector solve(int width) {
    triangles.lower().solve(vector, vector);
    return vector;
  }

  @Override
  protected void free() {
    triangles.close();
  }
}
