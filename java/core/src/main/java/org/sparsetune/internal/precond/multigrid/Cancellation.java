package org.sparsetune.internal.precond.multigrid;

import static org.sparsetune.internal.precond.multigrid.MultigridTuning.TUNING;

import java.util.ArrayList;
import java.util.List;
import org.sparsetune.internal.dense.Precision;

/**
 * Follows how much cancels on the way down the levels, and so which precision each level needs.
 *
 * <p>A coarse unknown stands for a vector v on each finer level. Its diagonal entry is vᵀ A v, and
 * its mass on that level is about vᵀ diag(A) v. Their ratio, its hold, is small for a stiff part
 * that hangs on weak links, and is rounding for a part that floats. The least hold estimates the
 * smallest eigenvalue of the finer level, once that is scaled to a unit diagonal.
 */
final class Cancellation {
  /** A smaller hold is within the rounding of the matrix's entries. */
  private static final double ROUNDING = 1e-15;

  /** So is a negative one up to this size, if the entries were written with fewer digits. */
  private static final double WRONG_SIGN = 1e-10;

  /** Rounding can swamp a part whose hold is under this. */
  private static final double FIRM = 1e-13;

  /** For each level so far, the masses of the coarsest level's unknowns. */
  private final List<double[]> masses = new ArrayList<>();

  /** For each level so far, the least hold that is not rounding. */
  private final List<Double> holds = new ArrayList<>();

  final PartLabels floating = new PartLabels();

  Cancellation(double[] finestDiagonal) {
    masses.add(finestDiagonal);
    holds.add(1.0);
  }

  /** Adds a level, and replaces each entry of its diagonal that is rounding by its mass. */
  void descend(Transfer transfer, double[] diagonal, int threads) {
    for (int level = 0; level < masses.size(); level++) {
      masses.set(level, transfer.coarseMass(masses.get(level), threads));
    }
    replaceRounding(diagonal, masses.getFirst());
    for (int level = 0; level < masses.size(); level++) {
      note(level, leastHold(diagonal, masses.get(level)));
    }
    masses.add(diagonal);
    holds.add(1.0);
  }

  private void replaceRounding(double[] diagonal, double[] mass) {
    for (int i = 0; i < diagonal.length; i++) {
      if (isRounding(diagonal[i] / mass[i])) {
        diagonal[i] = mass[i];
        floating.addRow(masses.size(), diagonal.length, i);
      }
    }
  }

  private static boolean isRounding(double hold) {
    return !(hold > ROUNDING || hold < -WRONG_SIGN);
  }

  private static double leastHold(double[] diagonal, double[] mass) {
    double least = 1;
    for (int i = 0; i < diagonal.length; i++) {
      double hold = Math.abs(diagonal[i] / mass[i]);
      least = hold < least ? hold : least;
    }
    return least;
  }

  private void note(int level, double hold) {
    holds.set(level, hold < holds.get(level) ? hold : holds.get(level));
  }

  /**
   * Takes a vector on the coarsest level and its energy, as a pivot of the dense factors is, and
   * returns whether that is more than rounding. Both are scaled as if the diagonal were ones.
   */
  boolean isHeld(double[] vector, double energy) {
    if (isRounding(energy / mass(0, vector))) {
      floating.addConstant(masses.size() - 1, vector, masses.getLast());
      return false;
    }
    for (int level = 0; level < masses.size(); level++) {
      note(level, Math.abs(energy / mass(level, vector)));
    }
    return true;
  }

  private double mass(int level, double[] vector) {
    double[] mass = masses.get(level);
    double[] diagonal = masses.getLast();
    double sum = 0;
    for (int i = 0; i < vector.length; i++) {
      sum += vector[i] * vector[i] * (diagonal[i] == 0 ? 1 : Math.abs(mass[i] / diagonal[i]));
    }
    return sum;
  }

  /** Returns whether each part of the matrix is either clearly held or clearly floating. */
  boolean isFirm() {
    return holds.getFirst() > FIRM;
  }

  /**
   * Returns what a level needs. One visit only loses the rounding of x, whose energy must stay
   * below that of x. A second visit takes the residual of the rounded matrix, and the coarse levels
   * magnify its error by the inverse of the hold.
   */
  Precision precision(int level, int visits) {
    double least = visits == 1 ? TUNING.minHoldInFloats() : TUNING.minHoldForTwoVisits();
    return holds.get(level) > least ? Precision.FLOAT : Precision.DOUBLE;
  }
}
