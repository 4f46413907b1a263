package org.sparsetune.internal.eigen;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Probes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.eigen.block.BlockProduct;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.multigrid.Hierarchy;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * Davidson's preconditioner, which approximates the inverse of A - σ M for a shift σ below the
 * eigenvalues. A matrix that may be semidefinite starts with multigrid and σ = 0. If the search is
 * slow, or finds a value below σ, the shift moves to just below the Ritz values. Without those
 * moves and without factors, a grid and a solid took 1.6 and 2 times as long.
 */
final class ShiftedMultigrid implements AutoCloseable {
  private final Problem problem;
  private final @Nullable StoredPencil pencil;
  private final @Nullable NearNullVectors modes;
  private boolean isReplaced;
  private boolean seemsSemidefinite;
  private double shift = Double.NEGATIVE_INFINITY;
  private @Nullable Operator current;
  private String name = "";

  /** Without the entries it makes no preconditioner. */
  ShiftedMultigrid(
      Problem problem, @Nullable StoredPencil pencil, @Nullable NearNullVectors modes) {
    this.problem = problem;
    this.pencil = pencil;
    this.modes = modes;
    seemsSemidefinite = pencil != null && pencil.mayBeSemidefinite(problem.matrix());
  }

  /** Takes a caller's preconditioner for the whole search. */
  void replaceBy(String givenName, Operator given) {
    isReplaced = true;
    name = givenName;
    current = given;
  }

  boolean isReplaced() {
    return isReplaced;
  }

  /** Returns whether the search should begin with multigrid. */
  boolean isPromising() {
    return seemsSemidefinite && !isReplaced;
  }

  void start() {
    seemsSemidefinite = isPromising() && adopt(requireNonNull(pencil).matrix, 0);
  }

  @Nullable Operator current() {
    return current;
  }

  String name() {
    return name;
  }

  /** Looks for a better shift, and returns whether it has a new preconditioner. */
  boolean improve(RitzRange seen, boolean isSlow) {
    if (!isSlow && !seen.isBelow(shift)) {
      return false;
    }
    seemsSemidefinite &= !seen.isBelow(0);
    double next = seen.shift(seemsSemidefinite ? 0 : Double.NEGATIVE_INFINITY);
    if (!seen.prefers(next, shift)) {
      return false;
    }
    shift = next;
    try (Csr shifted = requireNonNull(pencil).shifted(shift)) {
      return adopt(shifted, shift);
    }
  }

  /** Takes multigrid unless its cycle diverges, as it does if the matrix is far from definite. */
  private boolean adopt(Csr shifted, double sigma) {
    Resources resources = requireNonNull(pencil).resources;
    ApproximateInverse cycle = Hierarchy.of(shifted, modes, resources);
    // A smoother alone gains less than Lanczos does, unless it evens out the rows.
    boolean isUseless =
        cycle.levels().size() == 1
            && !cycle.levels().getFirst().solvedDirectly()
            && sigma != 0
            && current == null
            && problem.mass() == null
            && !problem.isBadlyScaled();
    if (cycle.failure() == null && !isUseless && converges(cycle, shifted, resources)) {
      close();
      current = cycle;
      name = cycle.name();
      shift = sigma;
      return true;
    }
    cycle.close();
    return false;
  }

  private boolean converges(ApproximateInverse cycle, Csr shifted, Resources resources) {
    double factor = problem.matrix().factor();
    Vectors vectors = new Vectors(resources.threads());
    double[] r = new double[shifted.rows()];
    double[] z = new double[r.length];
    Probes.fill(vectors, 0, r);
    vectors.scale(1 / factor, r, r);
    cycle.apply(r, z);
    double gain = vectors.passes.dot(r, z) * factor;
    try (TunedOperator a = BlockProduct.operatorOf(shifted, resources)) {
      double energy = a.applyDot(z, r) * factor;
      return gain > 0 && energy > -gain && energy < Double.POSITIVE_INFINITY;
    }
  }

  @Override
  public void close() {
    if (current != null && !isReplaced) {
      current.close();
      current = null;
    }
  }
}
