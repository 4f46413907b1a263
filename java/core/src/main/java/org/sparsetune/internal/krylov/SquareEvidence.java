package org.sparsetune.internal.krylov;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Probes;
import org.sparsetune.internal.dense.Workspace;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.precond.ApproximateInverse;

/** Spares a square system the probe solve where its entries show that no error can hide. */
final class SquareEvidence implements Evidence {
  /** Beyond this, the residual that would cover the worst case costs more than a probe. */
  private static final double MAX_CONDITION = 1e9;

  /** The worst case needs all of the residual in one direction, so it may pass the bound so far. */
  private static final double WORST_CASE = 10;

  private final LinearSystem system;
  private final Operator matrix;

  /** The preconditioner, if it is multigrid that found no weak link in diffusion. */
  private final @Nullable ApproximateInverse multigrid;

  private final KeptProbe probe = new KeptProbe();
  private Conditioning known = Conditioning.UNKNOWN;
  private @Nullable Conditioning ofEntries;

  /** Takes the matrix and the preconditioner as they were given, in the caller's numbering. */
  SquareEvidence(LinearSystem system, Operator matrix, @Nullable ApproximateInverse given) {
    this.system = system;
    this.matrix = matrix;
    multigrid = given != null && given.isFirmScalarMultigrid() ? given : null;
  }

  @Override
  public Conditioning atHand() {
    return known;
  }

  @Override
  public boolean takesHeadStart() {
    RowBalance balance = system.scales.balance;
    return system.method.givesProbeAHeadStart()
        && known.source() == Conditioning.Source.NONE
        && balance != null
        && (multigrid == null || !balance.isDiffusiveIfScalar())
        && fromEntries(balance).source() == Conditioning.Source.NONE;
  }

  @Override
  public Conditioning established(Run solve, Controls controls) {
    RowBalance balance = system.scales.balance;
    if (known.source() == Conditioning.Source.NONE && balance != null) {
      known = fromMultigrid(balance, controls);
      known = known.source() == Conditioning.Source.NONE ? fromEntries(balance) : known;
    }
    // Products with an operator may be dear, so it is probed only if its scaling gives cause.
    boolean isOwed = balance != null || system.scales.rows.weightsIfFarApart() != null;
    return (known.source() == Conditioning.Source.NONE && isOwed) || known.isUnbounded()
        ? probed(() -> ProbeSolve.after(solve, controls), controls)
        : known;
  }

  /** In diffusion, only a plateau can hide. Multigrid has looked for one, or soon removes it. */
  private Conditioning fromMultigrid(RowBalance balance, Controls controls) {
    if (multigrid == null
        || balance.isSmall()
        || balance.hasEmptyRows
        || !balance.isDiffusiveIfScalar()) {
      return Conditioning.UNKNOWN;
    }
    if (multigrid.floatingParts() > 0) {
      FloatingNetwork network = system.floating;
      return network == null ? Conditioning.UNKNOWN : withNoiseGain(network.conditioning());
    }
    boolean hasLooked = system.method.needsSymmetry() && multigrid.isBuiltFor(matrix);
    return hasLooked || PlateauProbe.drains(system, controls)
        ? withNoiseGain(Conditioning.of(Conditioning.Source.ENTRIES, Size.ZERO, 0))
        : Conditioning.UNKNOWN;
  }

  private Conditioning fromEntries(RowBalance balance) {
    if (ofEntries == null) {
      ofEntries = balance.isDiffusive() ? searchForWeakLinks(balance) : Conditioning.UNKNOWN;
    }
    return ofEntries;
  }

  private Conditioning searchForWeakLinks(RowBalance balance) {
    boolean isSymmetric = system.method.needsSymmetry();
    Diffusion diffusion =
        requireNonNull(system.operator.readEntries(a -> Diffusion.of(a, balance, isSymmetric)));
    if (!(diffusion.condition() <= MAX_CONDITION)) {
      return Conditioning.UNKNOWN;
    }
    // A residual of random signs has one part in √n of its norm in each direction.
    double root = Math.sqrt(balance.kinds.length);
    double worstGain = diffusion.condition() / root / system.norm();
    Conditioning.Source source =
        diffusion.mayBeSingular()
            ? Conditioning.Source.FLOATING_ENTRIES
            : Conditioning.Source.ENTRIES;
    return Conditioning.of(source, Size.ZERO, worstGain / WORST_CASE)
        .withNoiseGain(Size.all(worstGain / root));
  }

  /**
   * A good preconditioner removes the error in a weak direction before any trend shows how weak it
   * is. But it then also knows what rounding would do there.
   */
  private Conditioning withNoiseGain(Conditioning found) {
    if (found.isUnbounded() || system.preconditioning.isEntrywise()) {
      return found;
    }
    try (Workspace.Scope scope = system.work.open()) {
      double[] noise = scope.take(system.operator.rows());
      Probes.fill(system.vectors, 0, noise);
      double unit = system.norm() / system.vectors.norm(noise);
      double[] shares = system.scales.rows.shares();
      if (shares != null) {
        system.vectors.scale(1, shares, noise, noise);
      }
      system.vectors.scale(unit, noise, noise);
      double[] z = system.preconditioning.apply(noise, scope.take(noise.length));
      if (found.nullVector() != null) {
        system.removePart(found.nullVector(), z);
      }
      Size response = system.sizeOf(z);
      return Double.isFinite(response.plain())
          ? found.withNoiseGain(response.times(1 / system.norm()))
          : found;
    }
  }

  @Override
  public Conditioning probed(Controls controls) {
    return probed(() -> ProbeSolve.run(system, controls), controls);
  }

  private Conditioning probed(Supplier<Conditioning> solve, Controls controls) {
    Conditioning found = probe.run(() -> withNoiseGain(solve.get()), controls);
    known = controls.watch().cutShort() == null ? found : known;
    return found;
  }
}
