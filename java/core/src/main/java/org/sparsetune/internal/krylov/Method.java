package org.sparsetune.internal.krylov;

import java.util.List;
import org.sparsetune.internal.dense.Workspace;

/** An iteration. A {@link Run} starts it from a true residual, and again if that is too large. */
public abstract class Method {
  public static final int DEFAULT_RESTART = 30;

  /** The matrices that a method takes. */
  enum Takes {
    SYMMETRIC,
    SQUARE,
    ANY_SHAPE
  }

  private final String name;
  private final Takes takes;

  public static Method conjugateGradient() {
    return new ConjugateGradient();
  }

  public static Method minres() {
    return new Minres();
  }

  public static Method biCgStab() {
    return new BiCgStab();
  }

  public static Method gmres(int restart) {
    return new Gmres(restart);
  }

  Method(String name, Takes takes) {
    this.name = name;
    this.takes = takes;
  }

  /** Returns its name in lower case. */
  public final String name() {
    return name;
  }

  /** Returns how many times an iteration applies the matrix and the preconditioner. */
  public int productsPerIteration() {
    return 1;
  }

  /** Returns whether it works on a run's {@link Run#probeStart}. */
  boolean givesProbeAHeadStart() {
    return false;
  }

  /** Adds to x a correction for the run's residual, until the run says to stop. */
  abstract void iterate(Run run, Workspace.Scope work);

  /** Does that for several runs of one system. */
  void iterate(List<Run> runs, Workspace work) {
    for (Run run : runs) {
      try (Workspace.Scope scope = work.open()) {
        iterate(run, scope);
      }
    }
  }

  /** Returns whether it minimises the residual for a matrix of any shape. */
  final boolean isLeastSquares() {
    return takes == Takes.ANY_SHAPE;
  }

  final boolean needsSymmetry() {
    return takes == Takes.SYMMETRIC;
  }
}
